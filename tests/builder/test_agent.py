"""The environments' contract, the policy's symmetry, and that training learns and resumes."""

import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env

from haithem.builder.actions import Change, Edit, changed
from haithem.builder.dark import workshop as dark
from haithem.builder.environment import SingleEnvironment
from haithem.builder.leptons import likelihood
from haithem.builder.leptons.graph import G1, G2, graphs, place
from haithem.builder.leptons.measurements import load_data
from haithem.builder.leptons.models import bounds, from_named, named_point
from haithem.builder.leptons.workshop import LeptonWorkshop
from haithem.builder.policy import Policy
from haithem.builder.settings import DARK, LEPTONS
from haithem.builder.training import Trainer
from haithem.theory.lagrangian import parse_lagrangian
from haithem.theory.sampler import sample_lagrangians

PAPER = load_data("paper")
SCALAR = parse_lagrangian(
    {"symmetries": ["U1"], "fields": {"phi": {"kind": "complex scalar", "charges": {"U1": 1}}}}, ""
)
WORKSHOPS = {
    "leptons": lambda count, budget: LeptonWorkshop(PAPER, count, budget),
    "dark": dark.DarkWorkshop,
}


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    """Start dark sectors from a theory in which allowed points are soon found."""
    monkeypatch.setattr(dark, "FIRST_FRESH_CALLS", 0)
    monkeypatch.setattr(dark, "sample_lagrangians", lambda *_: iter([SCALAR]))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("problem", WORKSHOPS)
def test_gymnasium_accepts_the_environment(problem):
    check_env(SingleEnvironment(WORKSHOPS[problem](1, 10**6)), skip_render_check=True)


@pytest.mark.parametrize("problem", WORKSHOPS)
def test_the_policy_ignores_the_order_of_nodes(problem, monkeypatch):
    monkeypatch.setattr(dark, "sample_lagrangians", lambda *_: sample_lagrangians(1, [3], 30))
    workshop = WORKSHOPS[problem](6, 12)
    seen = {key: torch.from_numpy(a.repeat(20, 0)) for key, a in workshop.reset(seed=1)[0].items()}
    assert seen["edges"].any()
    torch.manual_seed(0)
    policy = Policy(workshop.layout, 16, 2, (0.3, 0.3, 0.4))
    for weights in policy.parameters():  # the heads start at zero, which any order would pass
        torch.nn.init.normal_(weights, std=0.3)
    first = policy(seen, torch.Generator().manual_seed(0))
    assert first.taken.any(0).all()

    order = torch.randperm(workshop.layout.nodes)
    moved = seen | {
        key: seen[key][:, order] for key in ("present", "nodes", "deletable", "modifiable")
    }
    moved["edges"] = seen["edges"][:, order][:, :, order]
    actions = first.actions | {
        key: order.argsort()[first.actions[key]] for key in ("deleted", "node")
    }
    second = policy(moved, actions)
    torch.testing.assert_close(second.value, first.value, rtol=1e-4, atol=1e-5)
    taken = first.taken
    torch.testing.assert_close(
        second.log_probs[taken], first.log_probs[taken], rtol=1e-4, atol=1e-5
    )
    retyped = policy(seen | {"edges": (3 - seen["edges"]) % 3}, first.actions)
    assert not torch.allclose(retyped.value, first.value, rtol=1e-3)


@pytest.mark.parametrize("particles", [["L+", "E+"], ["E+", "L+"]])
def test_a_pair_node_tells_its_two_couplings_apart_in_any_slots(particles):
    models = from_named(particles, {"M(L+)": 2e3, "M(E+)": 2e3, "y(L+,E+)": 1, "y(E+,L+)": 2})
    node = np.flatnonzero(graphs(models)["edges"][0, :, particles.index("L+")] == 1)
    found = [models.parameters[0][place(models.species, node, np.array([g]))] for g in (G1, G2)]
    assert np.ravel(found).tolist() == [1, 2]


def test_changes_of_mantissa_exponent_and_sign():
    actions = {
        "change": np.array([Change.MANTISSA, Change.EXPONENT, Change.SIGN, Change.MANTISSA]),
        "exponent": np.full(4, 10),
        "mantissa": np.array([[np.log10(2)], [0], [0], [1]]),
    }
    new = changed(np.array([-0.02, -0.02, -0.02, 5]), np.full(4, 1e-10), np.full(4, 10), actions)
    assert new == pytest.approx([-0.04, -2, 0.02, 10], rel=1e-7, abs=0)


def test_any_actions_keep_models_in_range_and_every_call_is_counted(monkeypatch):
    workshop, predict, calls = LeptonWorkshop(PAPER, 64, 10**6), likelihood.predict, []
    monkeypatch.setattr(likelihood, "predict", lambda s, p: calls.append(len(s)) or predict(s, p))
    workshop.action_space.seed(0)
    workshop.reset(seed=0)
    for _ in range(110):
        actions = workshop.action_space.sample()
        actions["edit"][::2], actions["node"][::2] = Edit.MODIFY, 0
        assert workshop.step(actions)[0] in workshop.observation_space
    assert sum(calls) == workshop.evaluations
    for row in range(64):
        model = from_named(*named_point(workshop.models, row))
        used = model.species >= 0
        (low, high), size = bounds(model.species[used]), np.abs(model.parameters[used])
        assert used.any() and ((size == 0) | ((low <= size) & (size <= high))).all()


def test_training_finds_models_far_more_often_than_the_untrained_policy():
    hits = []
    for settings in (LEPTONS, LEPTONS.model_copy(update={"epochs": 0})):
        trainer = Trainer(LeptonWorkshop(PAPER, settings.environments, 10_000), settings, seed=11)
        trainer.train(lambda: None)
        hits.append(trainer.workshop.hits)
    assert hits[0] > 3 * max(hits[1], 1)


@pytest.mark.parametrize(("problem", "budget"), [("leptons", 300), ("dark", 800)])
def test_a_resumed_run_equals_an_unbroken_one(problem, budget, tmp_path):
    base = LEPTONS if problem == "leptons" else DARK
    settings = base.model_copy(update={"environments": 4, "steps": 3})
    whole, resumed = (Trainer(WORKSHOPS[problem](4, budget), settings, seed=5) for _ in range(2))
    path, checkpoints = tmp_path / "checkpoint.safetensors", []
    whole.train(lambda: checkpoints.append(whole.checkpoint()))
    path.write_bytes(checkpoints[0])
    resumed.restore(path)
    resumed.train(lambda: None)
    assert len(whole.rounds) > 2 and whole.workshop.evaluations <= budget
    assert resumed.rounds == whole.rounds
    assert repr(resumed.workshop.snapshot()) == repr(whole.workshop.snapshot())
