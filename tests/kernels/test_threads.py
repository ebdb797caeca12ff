"""The model computes on one BLAS thread, and leaves the process's setting as it was."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_limits
from toy import toy_pipeline

from spacy_srl.kernels import threads
from spacy_srl.stages.stages import Stages


def counts():
    return {library.get_num_threads() for library in threads._libraries()}


@pytest.fixture
def seen(monkeypatch):
    """The numbers of threads while the stages run, in a process that has two."""
    found, run = set(), Stages.run
    monkeypatch.setattr(Stages, "run", lambda *args: found.update(counts()) or run(*args))
    with threadpool_limits(2):
        if counts() != {2}:
            pytest.skip("this BLAS has no threads")
        yield found


def test_training_and_prediction_from_several_threads(request):
    nlp, examples = toy_pipeline(1)
    seen = request.getfixturevalue("seen")
    nlp.update(examples)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(nlp, ["The cook opened the door."] * 40))
    for _ in nlp.pipe(["The cook smiled."] * 3, batch_size=1):
        assert counts() == {2}
    assert seen == {1}


def test_an_error_restores_the_setting(seen):
    with pytest.raises(KeyError), threads.one_thread:
        raise KeyError
    assert counts() == {2}
