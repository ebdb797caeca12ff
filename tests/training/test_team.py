"""A team of processes changes the weights exactly as one process with all the gradients would."""

from functools import partial

import numpy as np
import pytest
from thinc.api import Adam, Model

from spacy_srl.stages.stages import Stages
from spacy_srl.training.lazy_adam import make_lazy_adam
from spacy_srl.training.muon import make_muon
from spacy_srl.training.team import join_team, start_team

SHAPES = {"table": (5000, 2), "matrix": (6, 5), "slow": (4, 3), "bias": (3,), "frozen": (2,)}
OPTIMIZERS = {
    "muon": partial(make_muon, 0.1, L2=0.5, min_size=20),
    "lazy": partial(make_lazy_adam, 0.1, L2=0.5),
    "averaged": partial(Adam, 0.1, use_averages=True),
}
STEPS = 3


def make_model():
    layers = [
        Model(name, None, params={"W": np.ones(shape, "f")}) for name, shape in SHAPES.items()
    ]
    layers[2].attrs["rate_scale"] = 0.1
    return Model("all", None, layers=layers)


def add_gradients(model, step, rank):
    random = np.random.default_rng([step, rank])
    for layer in model.layers[:-1]:
        layer.inc_grad("W", random.normal(size=SHAPES[layer.name]).astype("f"))


def take_steps(model, member):
    for step in range(STEPS):
        add_gradients(model, step, member.team.rank)
        member.update()


def work(name, team):
    model = make_model()
    take_steps(model, join_team(team, model, OPTIMIZERS[name]()))


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_two_processes_equal_one(name):
    alone, optimizer = make_model(), OPTIMIZERS[name]()
    for step in range(STEPS):
        for rank in 0, 1:
            add_gradients(alone, step, rank)
        Stages.finish_update(alone, optimizer)
    together, shared = make_model(), OPTIMIZERS[name]()
    with start_team(2, partial(work, name), together, shared) as member:
        take_steps(together, member)
    for right, found in zip(alone.layers, together.layers):
        np.testing.assert_allclose(found.get_param("W"), right.get_param("W"), atol=1e-6)
        if optimizer.nr_update[right.id, "W"]:
            assert shared.nr_update[found.id, "W"] == STEPS
            np.testing.assert_allclose(shared.mom2[found.id, "W"], optimizer.mom2[right.id, "W"])
    assert (together.layers[-1].get_param("W") == 1).all()
    if name == "averaged":  # they start from the weights, which a frozen parameter needs
        assert all((shared.averages[layer.id, "W"] != 1).all() for layer in together.layers[:-1])
