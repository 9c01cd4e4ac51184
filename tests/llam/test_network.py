"""Exact properties of the tokens, the unit cube and the network."""

from itertools import islice

import numpy as np
import pytest
import torch
from scipy.integrate import trapezoid

from haithem.experiments.cuts import CUTS
from haithem.llam import betas
from haithem.llam.archive import OUTCOME, STANDING
from haithem.llam.learner import in_pytorch
from haithem.llam.network import BoardTensors, Network, Parents
from haithem.llam.space import Space
from haithem.llam.tokens import KNOWN_CUTS, Type, tokenise
from haithem.scan.board import Board, parameter_box
from haithem.theory.lagrangian import load_lagrangian, parse_lagrangian
from haithem.theory.parameters import ROLES
from haithem.theory.sampler import sample_lagrangians


def board_of(lagrangian):
    return Board(parameter_box(lagrangian), None, lagrangian)


def encoded(network, *names):
    """Some bundled boards as one batch, and their states after five made-up probes."""
    tokens = [tokenise(board_of(load_lagrangian(name)))[:3] for name in names]
    features, legs, sectors = (
        torch.nn.utils.rnn.pad_sequence([torch.tensor(x).float() for x in part], batch_first=True)
        for part in zip(*tokens, strict=True)
    )
    features = torch.nn.functional.pad(features, (0, 2))
    board = network.encode(BoardTensors(*for_(network, features, legs, sectors)))
    leads = torch.ones(len(names), 5, dtype=torch.long)
    outcomes = made_up(1, 5, OUTCOME).expand(len(names), -1, -1)
    return board, network.state(board, *for_(network, outcomes, leads, leads > 0, leads[:, 0]))


def for_(network, *tensors):
    """Inputs in the library of a network's weights."""
    return [t if torch.is_tensor(network.latents) else t.numpy() for t in tensors]


def made_up(*shape):
    return torch.rand(shape, generator=torch.Generator().manual_seed(0))


@pytest.fixture(scope="module")
def playing():
    rng = np.random.default_rng(0)
    random = Network("tiny", rng)
    for weight in random.weights.values():
        weight += 0.1 * rng.standard_normal(weight.shape)
    return random


@pytest.fixture(scope="module")
def network(playing):
    return in_pytorch(playing, torch.device("cpu"))


@pytest.mark.parametrize(("size", "weights"), [("small", 4.4e6), ("medium", 42.5e6)])
def test_sizes(size, weights):
    count = sum(one.size for one in Network(size, np.random.default_rng(0)).weights.values())
    assert count == pytest.approx(weights, rel=0.05, abs=0)


def test_numpy_plays_as_pytorch_learns(playing, network):
    results = []
    for one in (playing, network):
        board, state = encoded(one, "singlet_doublet")
        lead = torch.ones(1, 7, dtype=torch.long)
        inputs = (made_up(1, 7, width) for width in (board.own.shape[1], OUTCOME, STANDING))
        parents = Parents(*for_(one, lead, lead, *inputs))
        judged = one.directions(board, state, parents)
        choice = one.choice_logits(state, parents.outcome, parents.standing, parents.lead > 0)
        amount = parents.unit[..., 0]
        forecast = one.forecast(judged.hidden, parents.lead, amount, 2 * parents.lead, -amount)
        results.append([*judged, *one.after_move(judged, parents.lead), choice, *forecast])
    for played, learnt in zip(*results, strict=True):
        assert played.dtype == np.float32
        barred = played < -1e3
        np.testing.assert_array_equal(barred, learnt < -1e3)
        difference = (played - learnt.numpy())[~barred]
        assert np.linalg.norm(difference) < 1e-5 * np.linalg.norm(played[~barred])


def test_every_cut_has_a_place():
    assert set(KNOWN_CUTS) == set(CUTS)


def assert_the_same_tokens(lagrangian, order):
    data = lagrangian.to_data()
    fields, shown = list(data["fields"].values()), []
    for own_order, letter in ((range(len(fields)), "A"), (order, "Q")):
        renamed = {f"{letter}{place}": fields[index] for place, index in enumerate(own_order)}
        file = {"symmetries": data["symmetries"], "fields": renamed}
        board = board_of(parse_lagrangian(file, lagrangian.name))
        features, legs, sectors, *_ = tokens = tokenise(board)
        shown.append([features, legs @ legs.T, sectors @ legs.T, Space(board.chart, tokens).bounds])
    # The least mass is the root of a difference of squares, which loses digits.
    for one, other, rtol in zip(*shown, (1e-12, 0, 0, 1e-9), strict=True):
        np.testing.assert_allclose(one, other, rtol=rtol, err_msg=str(data))


@pytest.mark.parametrize("name", ["singlet_doublet", "z5_two_singlets", "example_30"])
def test_the_order_and_names_of_fields_do_not_matter(name):
    lagrangian = load_lagrangian(name)
    assert_the_same_tokens(lagrangian, range(len(lagrangian.fields))[::-1])


def test_nor_do_they_in_sampled_lagrangians():
    rng = np.random.default_rng(0)
    for lagrangian in islice(sample_lagrangians(1, [3, 4, 5, 6], 60), 20):
        assert_the_same_tokens(lagrangian, rng.permutation(len(lagrangian.fields)))


def test_a_token_says_what_its_parameter_moves_not_its_name():
    plain = load_lagrangian("real_singlet")
    data = plain.to_data() | {
        "parameters": {"m_heavy": {"range": [1, 100]}},
        "coefficients": {"lam_S": "m_heavy/100"},
    }
    renamed = tokenise(board_of(parse_lagrangian(data, "renamed")))
    (free,) = renamed.features[renamed.features[:, Type.FREE] > 0]
    assert renamed.roles == ["coupling"]
    assert free[len(Type) + 1 + list(ROLES).index("coupling")] == 1


@pytest.mark.parametrize("name", ["inert_doublet", "dirac_dark_photon", "z5_two_singlets"])
def test_decoding_undoes_encoding(name):
    board, rng = board_of(load_lagrangian(name)), np.random.default_rng(0)
    moderate = np.array([300.0 if p.unit else 0.05 for p in board.lagrangian.parameters])
    values = moderate * rng.uniform(0.7, 1.4, (50, len(moderate)))
    space, position = Space(board.chart, tokenise(board)), board.chart.locate(values)
    decoded, _ = space.decode(*space.encode(position, values), rng)
    np.testing.assert_allclose(decoded, position, rtol=1e-9)


def test_a_mixture_is_a_density_and_its_draws_follow_it():
    outputs = torch.randn(betas.OUTPUTS, generator=torch.Generator().manual_seed(1))
    grid = torch.linspace(0, 1, 4001)
    density = betas.log_density(outputs, grid).exp()
    assert trapezoid(density, grid) == pytest.approx(1, rel=2e-3, abs=0)
    drawn = betas.draw(outputs.expand(40_000, -1).numpy(), np.random.default_rng(0))
    assert drawn.mean() == pytest.approx(trapezoid(density * grid, grid), rel=0.01, abs=0)


def test_starts_are_drawn_from_the_density_that_training_sees(playing, network, monkeypatch):
    board, state = encoded(playing, "example_100")
    size, mixtures, draw = int(board.coordinate.sum()), [], betas.draw
    monkeypatch.setattr(betas, "draw", lambda out, rng: mixtures.append(out) or draw(out, rng))
    bounds = np.repeat([[0.0], [1.0]], size, axis=1)
    drawn = playing.draw_starts(board, state, 5, bounds, np.random.default_rng(0))
    board, state = encoded(network, "example_100")
    lead, unit = map(torch.from_numpy, drawn)
    padded = torch.nn.functional.pad(unit, (0, board.own.shape[1] - size))
    trained = network.start_log_probs(board, state, lead[None], padded[None])[0, :, :size]
    others = lead[:, None] != torch.arange(size)
    played = betas.log_density(torch.from_numpy(np.hstack(mixtures)), unit)
    torch.testing.assert_close(trained[others].exp(), played[others].exp(), rtol=1e-3, atol=0)


def test_padding_changes_nothing(network):
    chances = []
    for names in (["inert_doublet"], ["inert_doublet", "example_30"]):
        board, state = encoded(network, *names)
        unit = torch.full((len(names), 1, board.own.shape[1]), 0.6)
        lead = torch.ones(len(names), 1, dtype=torch.long)
        chances.append(network.start_log_probs(board, state, lead, unit)[0, 0, :6].exp())
    torch.testing.assert_close(*chances, rtol=1e-4, atol=0)


def test_only_the_cuts_in_force_are_tokens(playing):
    lagrangian, states = load_lagrangian("real_singlet"), []
    board = Board(parameter_box(lagrangian), None, lagrangian, cuts=KNOWN_CUTS[:5])
    features, legs, sectors = (part[None].astype(np.float32) for part in tokenise(board)[:3])
    shown = BoardTensors(np.pad(features, ((0, 0), (0, 0), (0, 2))), legs, sectors)
    leads, outcomes = np.ones((1, 5), dtype=np.intp), made_up(1, 5, OUTCOME).numpy()
    for changed in (slice(0), slice(5, None), slice(4, 5)):
        other = Network("tiny", {name: one.copy() for name, one in playing.weights.items()})
        other.cuts[changed] += 1
        states.append(other.state(other.encode(shown), outcomes, leads, leads > 0, leads[:, 0]))
    assert np.array_equal(states[0], states[1])
    assert not np.array_equal(states[0], states[2])
