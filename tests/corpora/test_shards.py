import json
import os
import time
from pathlib import Path

import pytest
from user_helpers import objects, srl, start_srl

from spacy_srl.corpora import job, options
from spacy_srl.corpora.options import PipelineOptions
from spacy_srl.corpora.run import CorpusRun
from spacy_srl.corpora.shards import ShardFolder, digest_path, make_shards
from spacy_srl.corpora.texts import Text
from spacy_srl.corpora.workers import map_shards
from spacy_srl.export.writers import Writer
from spacy_srl.files import atomic_write

LINES = 400


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.name != ".lock"}


def wait_for_shard(folder, process):
    while not (folder / "000002.jsonl").exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """The arguments of a run, and the files that it gives when nothing disturbs it."""
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "in.txt").write_text("".join(f"Mary sold {n} cars.\n" for n in range(LINES)))
    args = ["label", folder / "in.txt", "--lines", "--shard-size", 100]
    assert srl(*args, "--output-dir", folder / "out").exit_code == 0
    return args, contents(folder / "out")


def test_shards_fill_by_size():
    texts = [Text(n, "x" * size) for n, size in enumerate([50, 50, 500, *[0] * 11])]
    assert [len(shard) for shard in make_shards(texts, 100)] == [2, 1, 10, 1]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "a") as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"a": b"old"}


def test_a_folder_resumes_its_own_run_only(tmp_path):
    def complete():
        return json.loads((tmp_path / "manifest.json").read_text())["complete"]

    with ShardFolder(tmp_path, {"model": "no shard was written"}, ".bin"):
        pass
    with ShardFolder(tmp_path, {"model": "a"}, ".bin") as folder:
        assert list(folder.missing("xyz")) == [(0, "x"), (1, "y"), (2, "z")]
        folder.write(1, b"y")
        with pytest.raises(ValueError, match="Another run"):
            ShardFolder(tmp_path, {"model": "a"}, ".bin").__enter__()
    assert not complete()
    with pytest.raises(ValueError, match="differs in: model"):
        ShardFolder(tmp_path, {"model": "b"}, ".bin").__enter__()
    with ShardFolder(tmp_path, {"model": "a"}, ".bin") as folder:
        for number, shard in folder.missing("xyz"):
            folder.write(number, shard.upper().encode())
        folder.mark_complete()
    assert complete()
    assert [path.read_text() for path in sorted(tmp_path.glob("*.bin"))] == ["X", "y", "Z"]


def test_a_folder_that_lost_a_shard_is_not_complete(tmp_path):
    with ShardFolder(tmp_path, {}, ".bin") as folder:
        folder.write(0, b"x")
        folder.file(0).unlink()
        with pytest.raises(OSError, match="000000.bin was removed"):
            folder.mark_complete()


def test_a_run_adds_up_the_counts_of_its_shards(tmp_path):
    run, label = CorpusRun(shard_size=1), job.LabelJob(PipelineOptions(), Writer("jsonl"))
    run.texts_to_file(label, [Text(1, "Go home."), Text(2, "Stop it now.")], tmp_path / "out")
    assert run.counts == {"words": 5, "foreign": 0}


def test_a_digest_follows_content_and_not_place(tmp_path):
    for name, content in ("a", "same"), ("b", "same"), ("c", "diff"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "weights").write_text(content)
    assert digest_path(tmp_path / "a") == digest_path(tmp_path / "b") != digest_path(tmp_path / "c")


def test_shards_add_up_to_the_single_file(corpus):
    args, files = corpus
    joined = b"".join(files[name] for name in sorted(files) if name.endswith(".jsonl"))
    assert joined == srl(*args, "--format", "jsonl").stdout_bytes
    assert [record["tokens"][2] for record in objects(joined)] == list(map(str, range(LINES)))


def test_another_input_or_option_is_refused(tmp_path):
    args = "label", "--lines", "--output-dir", tmp_path
    assert "1 shards written" in srl(*args, input="Go home.").stderr
    before = contents(tmp_path)
    assert "0 shards written, 1 already" in srl(*args, input="Go home.").stderr
    assert "differs in: input" in srl(*args, input="Go away.").stderr
    assert "differs in: kinds" in srl(*args, "--kinds", "verb", input="Go home.").stderr
    assert contents(tmp_path) == before


def test_another_model_is_refused(tmp_path, monkeypatch):
    srl("label", "--output-dir", tmp_path, input="Go home.")
    pinned = PipelineOptions().pinned()
    monkeypatch.setattr(options, "digest_path", lambda folder: "other weights")
    assert "differs in: model" in srl("label", "--output-dir", tmp_path, input="Go home.").stderr
    with pytest.raises(ValueError, match="Every worker needs the same"):
        pinned.load()


def test_a_bad_record_is_reported_again_on_resuming(tmp_path):
    for _ in range(2):
        args = "label", "--input-format", "jsonl", "--output-dir", tmp_path
        result = srl(*args, input='oops\n{"text": "Go."}')
        assert result.exit_code == 1 and "stdin, line 1" in result.stderr


def test_the_model_loads_once_until_its_vocabulary_has_grown(monkeypatch):
    loads, load = [], PipelineOptions.load
    monkeypatch.setattr(PipelineOptions, "load", lambda chosen: loads.append(1) or load(chosen))
    monkeypatch.setattr(job, "_loaded", job.LoadedPipeline())
    monkeypatch.setattr(job, "_MAX_NEW_STRINGS", 50_000)
    label = job.LabelJob(PipelineOptions(), Writer("jsonl"))
    first = label([Text(1, "Mary sold the car.")])
    assert label([Text(1, "Mary sold the car.")]) == first and len(loads) == 1
    for n in range(50_001):
        job._loaded.nlp.vocab.strings.add(f"word{n}")
    assert label([Text(1, "Mary sold the car.")]) == first and len(loads) == 2


def test_two_processes_killed_and_run_again_give_the_same_files(corpus, tmp_path):
    args, expected = corpus
    with start_srl(*args, "--output-dir", tmp_path, "--n-process", 2) as process:
        wait_for_shard(tmp_path, process)
        process.kill()
        process.communicate(timeout=60)  # the pipes close only when the workers have ended too
    (tmp_path / "000001.jsonl").unlink()
    (tmp_path / ".000001.jsonl.1.part").write_text("half")
    assert srl(*args, "--output-dir", tmp_path).exit_code == 0
    assert contents(tmp_path) == expected


def test_a_worker_process_that_dies_gives_a_message():
    with pytest.raises(OSError, match="worker process was killed"):
        list(map_shards(os._exit, [(0, 1)], n_process=2))


def empty_cluster():
    return pytest.importorskip("distributed").LocalCluster(
        n_workers=0,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def test_a_cluster_without_workers_is_waited_for_and_may_lose_one(corpus, tmp_path):
    args, expected = corpus
    with (
        empty_cluster() as cluster,
        start_srl(
            *args, "--output-dir", tmp_path, "--scheduler", cluster.scheduler_address
        ) as process,
    ):
        assert b"Waiting for workers" in process.stderr.readline()
        cluster.scale(2)
        cluster.wait_for_workers(2)
        wait_for_shard(tmp_path, process)
        os.kill(cluster.workers[0].pid, 9)
        assert not (tmp_path / max(expected.keys() - {"manifest.json"})).exists()
        assert process.wait(120) == 0, process.stderr.read()
    assert contents(tmp_path) == expected
