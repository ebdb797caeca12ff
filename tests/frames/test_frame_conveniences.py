import subprocess
import sys

from user_helpers import story, with_frames

from spacy_srl.frames.records import Arg, Proposition


def test_negation_and_modal():
    lend, say = story()._.srl_frames
    assert (lend.negated, lend.modal) == (True, "might")
    assert (say.negated, say.modal) == (False, None)


def test_pieces_join_their_argument():
    say = story()._.srl_frames[1]
    assert [[a.role for a in pieces] for pieces in say.joined()] == [["ARG1", "C-ARG1"], ["ARG0"]]
    assert [say.text_of(role) for role in ("ARG1", "ARG0", "ARG2")] == ["Prices rose", "Bo", None]


def test_a_piece_joins_the_nearest_argument_and_a_stray_piece_stands_alone():
    names = ["C-ARG1", "ARGM-TMP", "ARGM-TMP", "C-ARGM-TMP", "ARG1", "C-ARG2"]
    args = [Arg(role, i, i + 1, i) for i, role in enumerate(names)]
    (frame,) = with_frames("a b c d e f go", Proposition(6, "go.01", args, (0, 7)))._.srl_frames
    texts = ["".join(a.span.text for a in pieces) for pieces in frame.joined()]
    assert texts == ["ae", "b", "cd", "f"]


def test_importing_the_package_loads_no_exports():
    code = (
        "import sys, spacy_srl\n"
        "heavy = ('export', 'corpora', 'formats', 'allennlp')\n"
        "assert not [name for name in heavy if 'spacy_srl.' + name in sys.modules]\n"
        "assert all(getattr(spacy_srl, name) for name in spacy_srl.__all__)\n"
        "assert spacy_srl.allennlp.Predictor"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
