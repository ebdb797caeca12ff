"""The same two sentences in every format, and helpers for testing the corpus commands."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_srl.cli import app

SHARED = Path(__file__).resolve().parents[3] / "shared"
needs_shared = pytest.mark.skipif(not (SHARED / "reference").is_dir(), reason="needs ../shared")


def tabbed(text):
    """Rows are written with spaces here, and comments keep theirs."""
    lines = text.strip("\n").split("\n")
    return "\n".join(x if x.startswith("#") else re.sub(" +", "\t", x) for x in lines) + "\n\n"


def cells(text, start, end=None):
    """Some columns of each row, joined by spaces."""
    rows = [line.split("\t") for line in text.split("\n") if line and line[0] != "#"]
    return [" ".join(row[start:end]) for row in rows]


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def output(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output or result.exception
    return result.stdout


def failure(*arguments):
    result = run(*arguments)
    assert result.exit_code == 1 and isinstance(result.exception, SystemExit), result.output
    return result.stderr


def saved(folder, name, text=None):
    path = folder / name
    path.write_text(SAMPLES[name] if text is None else text, encoding="utf-8")
    return path


CONLL09 = tabbed("""
1 Zoë     Zoë    zoë    NNP NN  Sg _ 2 2 nsubj nsubj _ _          ARG0 ARG0
2 tried   try    try    VBD VBD _  _ 0 0 root  root  Y try.01     _    _
3 to      to     to     TO  TO  _  _ 4 4 mark  mark  _ _          _    _
4 look    look   look   VB  VB  _  _ 2 0 xcomp root  Y look_up.05 ARG1 _
5 it      it     it     PRP PRP _  _ 4 4 obj   obj   _ _          _    ARG1
6 up      up     up     RP  IN  _  _ 4 4 prt   prt   _ _          _    C-V
7 .       .      .      .   .   _  _ 2 4 punct punct _ _          _    _

1 Oh      oh     oh     UH  UH  _  _ 0 0 root  root  _ _
2 !       !      !      .   .   _  _ 1 1 punct punct _ _
""")

UP1_EN = tabbed("""
# newdoc id = notes-a
# sent_id = notes-a-0001
# text = Zoë tried to look it up.
1   Zoë   Zoë  PROPN NNP Number=Sing 2 nsubj 2:nsubj _             _          ARG0 ARG0
2   tried try  VERB  VBD _           0 root  0:root  _             try.01     V    _
3   to    to   PART  TO  _           4 mark  4:mark  _             _          _    _
4   look  look VERB  VB  _           2 xcomp 2:xcomp _             look_up.05 ARG1 V
4.1 look  look VERB  VB  _           _ _     2:conj  CopyOf=4
5   it    it   PRON  PRP _           4 obj   4:obj   _             _          _    ARG1
6   up    up   ADP   RP  _           4 prt   4:prt   SpaceAfter=No _          _    C-V
7   .     .    PUNCT .   _           2 punct 2:punct _             _          _    _

# sent_id = notes-a-0002
# text = Oh!
1 Oh oh INTJ  UH _ 0 root  0:root  SpaceAfter=No _
2 !  !  PUNCT .  _ 1 punct 1:punct _             _
""")

TREEBANK = "\n".join("\t".join(line.split("\t")[:10]) for line in UP1_EN.split("\n"))

UP1 = tabbed("""
# sent_id notes-a-0001
1   Zoë   Zoë  PROPN NNP Number=Sing 2 nsubj _ _          ARG0 ARG0
2   tried try  VERB  VBD _           0 root  Y try.01     _    _
3   to    to   PART  TO  _           4 mark  _ _          _    _
4   look  look VERB  VB  _           2 xcomp Y look_up.05 ARG1 _
5-6 itup  _    _     _   _           _ _     _ _
5   it    it   PRON  PRP _           4 obj   _ _          _    ARG1
6   up    up   ADP   RP  _           4 prt   _ _          _    C-V
7   .     .    PUNCT .   _           2 punct _ _          _    _

# sent_id notes-a-0002
1 Oh oh INTJ  UH _ 0 root  _ _
2 !  !  PUNCT .  _ 1 punct _ _
""")

UP2 = tabbed("""
# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS
# sent_id = notes-a-0001
1 _          _                   _
2 try.01     ARG0:1|ARG1:4       ARG0:1-1|ARG1:3-6
3 _          _                   _
4 look_up.05 ARG0:1|ARG1:5|C-V:6 ARG0:1-1|ARG1:5-5|C-V:6-6
5 _          _                   _
6 _          _                   _
7 _          _                   _

# sent_id = notes-a-0002
1 _ _ _
2 _ _ _
""")

CONLLUP = tabbed("""
# global.columns = ID FORM UPOS HEAD DEPREL UP:PRED UP:ARGHEADS UP:ARGSPANS NOTE
# sent_id = notes-a-0001
1   Zoë   PROPN 2 nsubj _          _                   _                         name
2   tried VERB  0 root  try.01     ARG0:1|ARG1:4       ARG0:1-1|ARG1:3-6         _
3   to    PART  4 mark  _          _                   _                         _
4   look  VERB  2 xcomp look_up.05 ARG0:1|ARG1:5|C-V:6 ARG0:1-1|ARG1:5-5|C-V:6-6 _
5-6 itup  _     _ _     _          _                   _                         _
5   it    PRON  4 obj   _          _                   _                         _
6   up    ADP   4 prt   _          _                   _                         _
7   .     PUNCT 2 punct _          _                   _                         _

# sent_id = notes-a-0002
1 Oh INTJ  0 root  _ _ _ _
2 !  PUNCT 1 punct _ _ _ _
""")

FIPB = tabbed("""
# sentence-text: Zoë tried to look it up.
1 Zoë   Zoë  PROPN NNP _ 2 nsubj 2:PBArg_0|4:PBArg_0|4:nsubj _
2 tried try  VERB  VBD _ 0 root  _                           PBSENSE=try.01
3 to    to   PART  TO  _ 4 mark  _                           _
4 look  look VERB  VB  _ 2 xcomp 2:PBArg_1                   PBSENSE=look_up.05|Note=x
5 it    it   PRON  PRP _ 4 obj   4:PBArg_1                   _
6 up    up   ADP   RP  _ 4 prt   4:PBArg_C-V                 SpaceAfter=No
7 .     .    PUNCT .   _ 2 punct _                           _

# sentence-text: Oh!
1 Oh oh INTJ  UH _ 0 root  _ SpaceAfter=No
2 !  !  PUNCT .  _ 1 punct _ _
""")

PROPS = tabbed("""
-       (ARG0*) (ARG0*)
try     (V*)    *
-       (ARG1*  *
look_up *       (V*)
-       *       (ARG1*)
-       *)      (C-V*)
-       *       *

-
-
""")

GOLD_CONLL = tabbed("""
notes/a 0 0 Zoë   NNP (TOP(S(NP*) -    -          (ARG0*) (ARG0*)
notes/a 0 1 tried VBD (VP*        try  try.01     (V*)    *
notes/a 0 2 to    TO  (S(VP*      -    -          (ARG1*  *
notes/a 0 3 look  VB  (VP*        look look_up.05 *       (V*)
notes/a 0 4 it    PRP (NP*)       -    -          *       (ARG1*)
notes/a 0 5 up    RP  (PRT*)))))  -    -          *)      (C-V*)
notes/a 0 6 .     .   *))         -    -          *       *

notes/a 1 0 Oh UH (TOP(INTJ* - -
notes/a 1 1 !  .  *))        - -
""")

ONTONOTES = tabbed("""
#begin document (notes/a); part 000
notes/a 0 0 Zoë   NNP (TOP(S(NP*) -       -  - Ann (PERSON) (ARG0*) (ARG0*) (1)
notes/a 0 1 tried VBD (VP*        try     01 1 Ann *        (V*)    *       -
notes/a 0 2 to    TO  (S(VP*      -       -  - Ann *        (ARG1*  *       -
notes/a 0 3 look  VB  (VP*        look_up 05 - Ann *        *       (V*)    -
notes/a 0 4 it    PRP (NP*)       it      -  2 Ann *        *       (ARG1*) (2)
notes/a 0 5 up    RP  (PRT*)))))  -       -  - Ann *        *)      (C-V*)  -
notes/a 0 6 .     .   *))         -       -  - Ann *        *       *       -

notes/a 0 0 Oh UH (TOP(INTJ* - - - Bo * -
notes/a 0 1 !  .  *))        - - - Bo * -

#end document
""")

# Column files are told apart by their content, so these names have no telling suffix.
SAMPLES = {
    "conll09": CONLL09,
    "up1-en": UP1_EN,
    "up1": UP1,
    "up2": UP2,
    "conllup": CONLLUP,
    "fipb": FIPB,
    "props": PROPS,
    "gold_conll": GOLD_CONLL,
    "ontonotes": ONTONOTES,
    "conllu": TREEBANK,
}
