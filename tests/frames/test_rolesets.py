import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest
from user_helpers import LEND, srl, story

from spacy_srl import FramesNotDownloaded, argument_records, render, to_json
from spacy_srl.export.terminal import terminal_table
from spacy_srl.formats import download
from spacy_srl.formats.archives import digest
from spacy_srl.formats.ewt import FRAMES
from spacy_srl.frames import rolesets

MIRROR = Path(__file__).parents[3] / "shared/mirror/propbank/propbank-frames/tar.gz"


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(rolesets.CACHE_VARIABLE, str(tmp_path / "my cache #1"))


@pytest.fixture
def frames(tmp_path):
    folder = tmp_path / "release" / "frames"
    folder.mkdir(parents=True)
    (folder / "lend.xml").write_text(LEND)
    return folder


@pytest.fixture
def server(frames, tmp_path, monkeypatch):
    """Serves the frames as the release, and gives the list of the paths that were asked for."""
    with tarfile.open(tmp_path / "archive", "w:gz") as archive:
        archive.add(frames.parent, "release")
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *args):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as http:
        Thread(target=http.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "URL", f"http://127.0.0.1:{http.server_port}/archive")
        yield asked
        http.shutdown()


def test_without_the_download_modifiers_have_names_and_the_rest_names_the_command():
    frame = story()._.srl_frames[0]
    assert frame.get("ARGM-NEG").description == "negation"
    assert rolesets.describe_role("go.01", "R-ARGM-TMP") == "time"
    for thing in frame, frame.get("ARG0"):
        with pytest.raises(FramesNotDownloaded, match="spacy srl download-frames"):
            print(thing.description)
    assert "download-frames" in srl("label", "--text", "Go.", "--descriptions").stderr


def test_descriptions_and_links(frames):
    assert srl("download-frames", "--from", frames).exit_code == 0
    lend, say = story()._.srl_frames
    assert lend.description == "let someone use"
    assert (lend.verbnet, lend.framenet) == (("lending-1",), ("Loans",))
    lender = lend.get("ARG0")
    assert lender.description == "the one who <lends>"
    assert (lender.verbnet, lender.framenet) == ((("lending-1", "agent"),), (("Loans", "owner"),))
    assert rolesets.describe_role("lend.01", "C-ARG1") == "what is on loan"
    assert rolesets.describe_role("lend.01", "ARG4") is None
    assert (say.description, say.verbnet, say.get("ARG0").description) == (None, (), None)


def test_descriptions_reach_the_exports(frames):
    srl("download-frames", "--from", frames)
    doc = story()
    assert 'title="ARG0: the one who &lt;lends&gt; (0.90)"' in render(doc)
    assert "what is on loan" in terminal_table(doc, descriptions=True)
    assert to_json(doc, descriptions=True)["frames"][0]["description"] == "let someone use"
    assert argument_records(doc, descriptions=True)[3]["role_description"] == "what is on loan"


def test_a_broken_file_is_named_and_the_others_load(frames):
    (frames / "broken.xml").write_text("<frameset><predicate></frameset>")
    assert "broken.xml" in srl("download-frames", "--from", frames).stderr
    assert rolesets.describe_roleset("lend.01") == "let someone use"

    (frames / "lend.xml").unlink()
    assert srl("download-frames", "--from", frames).exit_code == 1
    assert rolesets.describe_role("lend.01", "ARG1") == "what is on loan"


def test_the_release_is_fetched_once_and_again_if_the_cache_is_damaged(server, monkeypatch):
    pinned = FRAMES._replace(digest=digest({"frames/lend.xml": LEND.encode()}))
    monkeypatch.setattr(download, "FRAMES", pinned)
    assert "1 rolesets" in srl("download-frames").stdout
    assert "already" in srl("download-frames").stdout
    assert server == ["/archive"]

    rolesets.index_path().write_bytes(b"damaged" * 100)
    assert srl("download-frames").exit_code == 0
    assert rolesets.describe_roleset("lend.01") == "let someone use"


def test_a_wrong_or_failed_download_changes_nothing(server, tmp_path):
    assert "did not give the pinned" in srl("download-frames").stderr
    (tmp_path / "archive").unlink()
    assert "--from" in srl("download-frames").stderr
    assert rolesets.indexed_release() is None


@pytest.mark.skipif(not MIRROR.exists(), reason="needs ../shared")
def test_the_real_release():
    assert srl("download-frames", "--from", next(MIRROR.iterdir())).exit_code == 0
    assert rolesets.describe_role("give.01", "ARG0") == "giver"
    assert rolesets.roleset_entry("give.01").framenet == ("Giving",)
    assert rolesets.describe_roleset("have.LV") is None
