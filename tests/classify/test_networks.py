import numpy as np
import pytest
import torch

from haithem.collider.classify.classifiers import TITLES, fit
from haithem.collider.classify.features import informative
from haithem.collider.classify.loading import Source, load
from haithem.collider.classify.networks import PublishedNetwork
from haithem.collider.classify.samples import SHARES, Labelled, Pair, split
from haithem.collider.classify.variables import M_TOP, M_W
from haithem.collider.inputs import Kind
from haithem.collider.roc import Roc
from haithem.repeatable import limited_threads
from tests.classify.toys import disguised, gaussians, one_event, toy_events


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    with limited_threads(1):
        yield


def sample_of(events, features=None):
    return load(Source.of(events, "toy"), features, None).sample


def labelled(seed):
    return Pair(sample_of(toy_events(500, seed, True)), sample_of(toy_events(500, seed + 1)))


@pytest.fixture(scope="module")
def models():
    pairs = labelled(0), labelled(2)
    names = informative(pairs[0], trusted=True)
    parts = [Labelled.of(Pair(*(part.keeping(names) for part in pair))) for pair in pairs]
    return {name: fit(name, *parts, seed=0, epochs=8) for name in TITLES}


@pytest.mark.parametrize("name", TITLES)
def test_scores_ignore_order_padding_rotation_and_the_other_events(models, name):
    events = toy_events(60, 9, True)
    scores = models[name].scores(sample_of(events))
    assert np.ptp(scores) > 1e-3
    assert models[name].scores(sample_of(disguised(events, 1))) == pytest.approx(scores, rel=1e-4)
    assert models[name].scores(sample_of(events[7:8])) == pytest.approx(scores[7:8], rel=1e-5)


@pytest.mark.parametrize("name", ["default", "dense", "trees", "cut"])
def test_it_learns_an_angle(models, name):
    # The best possible area is 1 − 0.3 √(2/π)/π = 0.924.
    assert Roc.of(*map(models[name].scores, labelled(4))).auc > 0.87


@pytest.mark.parametrize("name", TITLES)
def test_events_that_lack_objects_get_a_finite_score(models, name):
    for objects in [
        [(Kind.JET, 50, 0, 0, 0)],
        [(Kind.MISSING, 0, 0, 0, 0), (Kind.PHOTON, 30, 1, 2, 0), (Kind.PHOTON, 30, 1, 2, 0)],
    ]:
        assert np.isfinite(models[name].scores(sample_of(one_event(*objects)))).all()


def test_the_published_network_is_its_formulas():
    torch.manual_seed(0)
    network = PublishedNetwork()
    assert sum(part.numel() for part in network.parameters()) == 7051
    events = toy_events(1, 5)
    real = events.kind[0] > 0
    kind, pt, eta, phi, mass, charge = (
        getattr(events, part)[0, real] for part in ("kind", "pt", "eta", "phi", "mass", "charge")
    )
    pz = pt * np.sinh(eta)
    energy = np.sqrt(pt**2 + pz**2 + mass**2)
    y = 0.5 * np.log((energy + pz) / (energy - pz))
    tag = 1.0 * (kind == Kind.B_JET) - (kind == Kind.JET)
    x = np.c_[0 * pt, charge, tag, kind == Kind.MISSING, np.c_[pt, energy, mass] / 1000]
    d = np.hypot(y[:, None] - y, np.angle(np.exp(1j * (phi[:, None] - phi))))
    e = torch.tensor(np.exp(-((d[..., None] - 0.25 * np.arange(21)) ** 2) / 0.125)).float()
    h = network.embed(torch.tensor(x).float()).relu()
    for layer in network.layers:
        m = layer.send(torch.cat([h.expand(len(h), -1, -1), e], 2)).relu().sum(1)
        h = layer.receive(torch.cat([h, m], 1)).relu()
    expected = network.vote(h).sigmoid().mean().item()
    assert network(sample_of(events)).sigmoid().item() == pytest.approx(expected, rel=1e-5, abs=0)


def decay(parent, mass, child_mass, rng):
    """Four-momenta of a child with a mass and a massless one, from a parent of known mass."""
    direction = rng.normal(size=3)
    size = (mass**2 - child_mass**2) / (2 * mass)
    rest = size * direction / np.linalg.norm(direction)
    energy = (parent[0] * size + parent[1:] @ rest) / mass
    light = np.r_[energy, rest + parent[1:] * (size + energy) / (parent[0] + mass)]
    return parent - light, light


def top_decay(rng):
    momentum = rng.normal(0, 150, 3)
    w, b = decay(np.r_[np.hypot(M_TOP, np.linalg.norm(momentum)), momentum], M_TOP, M_W, rng)
    return (*decay(w, M_W, 0, rng), b)


def variables_of(kinds, momenta):
    objects = [
        (kind, pt := np.hypot(x, y), np.arcsinh(z / pt) * (kind > 1), np.arctan2(y, x), 0)
        for kind, (_, x, y, z) in zip(kinds, momenta, strict=True)
    ]
    sample = sample_of(one_event(*objects))
    return dict(zip(sample.names, sample.variables[0], strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_true_top_decays_give_the_top_mass_and_respect_the_end_points(seed):
    rng = np.random.default_rng(seed)
    (neutrino, lepton, b), (one, two, other_b) = top_decay(rng), top_decay(rng)
    kinds = Kind.MISSING, Kind.MUON, Kind.B_JET, Kind.B_JET, Kind.JET, Kind.JET
    found = variables_of(kinds, [neutrino, lepton, b, other_b, one, two])
    masses = [found[name] for name in ("top_mass", "top_w_mass", "m_top_leptonic")]
    assert masses == pytest.approx([M_TOP, M_W, M_TOP], rel=1e-3, abs=0)
    assert found["mt"] <= M_W
    assert found["m_lb_min"] <= np.sqrt(M_TOP**2 - M_W**2)
    second_w_lost = variables_of(kinds[:4], [neutrino + one + two, lepton, b, other_b])
    assert M_W <= second_w_lost["amt2"] <= M_TOP


def test_training_weights_are_positive_and_describe_the_signed_distribution():
    """A third of the background lies in a bump, or five sevenths if the signs are ignored."""
    background = gaussians(7000, 0, weight=np.repeat([1.0, 1, -1], [2000, 3000, 2000]))
    background.loc[2000:, "x"] += 6
    tables = gaussians(1000, 1), background
    both = Labelled.of(Pair(*(sample_of(table, ("x", "y")) for table in tables)))
    signal, flat, bump = (part.sum() for part in np.split(both.weight, [1000, 3000]))
    assert both.weight.min() > 0
    assert signal == pytest.approx(flat + bump, rel=1e-9, abs=0)
    assert bump / signal == pytest.approx(1 / 3, rel=0.1, abs=0)  # 4% is its statistical error


def test_copies_of_an_event_never_cross_into_another_part_but_coarse_rows_do():
    sample = sample_of(gaussians(1000, 0), ("x", "y"))
    parts = split(sample[np.arange(3000) % 1000], SHARES, [0], "toy")
    assert [len(set(part % 1000)) for part in parts] == [600, 200, 200]
    overlapping = split(sample, (0.5, 0.5), [0], "toy", trained_on=sample[:300])
    assert sorted(np.concatenate(overlapping)) == list(range(300, 1000))
    coarse = sample_of(gaussians(1000, 0).round(), ("x", "y"))
    assert [len(part) for part in split(coarse, SHARES, [0], "toy")] == [600, 200, 200]
