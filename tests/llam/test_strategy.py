"""The shipped weights in play."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import haithem
from haithem.experiments.library import load_projections
from haithem.experiments.settings import ExperimentSettings
from haithem.files.errors import InputError
from haithem.llam import player
from haithem.llam.archive import MOST_REWARD, TESTABLE_BONUS, Archive, read_turn
from haithem.llam.experience import Experience
from haithem.llam.network import Directions, to_bytes
from haithem.llam.space import Space
from haithem.llam.strategy import llam
from haithem.llam.tokens import tokenise
from haithem.scan.board import lagrangian_board
from haithem.scan.cells import coverage
from haithem.scan.game import Game, Rules, play
from haithem.scan.guided import guided
from haithem.scan.lockstep import play_together
from haithem.theory.lagrangian import load_lagrangian, parse_lagrangian
from tests.llam import toy


def board_of(name, threads=1):
    return lagrangian_board(load_lagrangian(name), ExperimentSettings(), threads)


@pytest.mark.parametrize("name", ["inert_doublet", "dirac_dark_photon"])
def test_it_covers_more_than_guided_in_five_turns(name):
    board = board_of(name)
    ours, theirs = (coverage(play(board, strategy, turns=5)) for strategy in (llam, guided))
    assert ours > 2 * theirs


def test_threads_change_nothing():
    tables = []
    for threads in (1, 2):
        board, rng = board_of("singlet_doublet", threads), np.random.default_rng(0)
        tables.append(play_together(board, llam, [Rules(3)] * 2, rng)[1].table())
    pd.testing.assert_frame_equal(*tables, check_exact=True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "changes",
    [
        {"parameters": {"m_S": [55, 63], "lam_HS": {"range": [-0.01, 0.01]}}},
        {"coefficients": {"m_S": "62", "lam_S": "1"}},
        {"parameters": {"x": [0, 1]}, "coefficients": {"lam_HS": "0.003*sqrt(x - 0.5)"}},
    ],
)
@pytest.mark.parametrize("cuts", [{}, {"relic_policy": "upper_limit"}, {"cuts": ["unitarity"]}])
def test_it_plays_with_other_parameters_and_cuts(changes, cuts):
    data = load_lagrangian("real_singlet").to_data()
    theory = parse_lagrangian({key: data[key] for key in ("symmetries", "fields")} | changes, "own")
    table = play(lagrangian_board(theory, ExperimentSettings(**cuts), 1), llam, turns=12)
    assert len(table) == 12 * 128
    assert coverage(table) > 0


def test_ones_own_weights_play_and_make_another_run(tmp_path, monkeypatch):
    shipped = haithem.search("real_singlet", tmp_path / "run", turns=1)
    (tmp_path / "own").write_bytes(to_bytes(toy.untrained()))
    monkeypatch.setenv("HAITHEM_WEIGHTS", str(tmp_path / "own"))
    assert not haithem.search("real_singlet", turns=1).points.equals(shipped.points)
    with pytest.raises(InputError, match="its `weights` is None"):
        haithem.search("real_singlet", tmp_path / "run", turns=1)


def test_a_function_of_ones_own_goes_to_guided():
    board = (lambda x: x.sum(axis=1)), {"a": (0, 1), "b": (0, 1)}, {"sum": (0.9, 1.0)}
    ours, theirs = (
        haithem.search_function(*board, strategy=s, turns=2) for s in ("llam", "guided")
    )
    pd.testing.assert_frame_equal(ours, theirs)


def test_a_repeat_earns_nothing_and_twins_share():
    twins = toy.allowed_probe()[np.zeros(2, dtype=int)]
    twins.testable[:] = True
    archive = Archive()
    first, again = archive.add(twins), archive.add(twins)
    assert first == pytest.approx([MOST_REWARD / 2] * 2, rel=0.1, abs=0)
    assert not again.any()


def test_only_a_region_that_a_projection_would_see_earns_the_bonus_and_only_once():
    board = board_of("real_singlet")
    space, rewards = Space(board.chart, tokenise(board)), []
    found = play(board, guided, turns=10).query("verdict == 'allowed' and m_dm < 100")
    for end in (found["sigma_si_p"].idxmin(), found["sigma_si_p"].idxmax()):
        game = Game(board, Rules(1), board.answer)
        game.probe(found.loc[end, list(board.box.names)].to_numpy(float))
        xenon = [one for one in load_projections() if one.id == "xlzd"]
        rewards.append(read_turn(game, space, xenon))
    faint, bright = rewards
    assert [faint.testable[0], bright.testable[0]] == [False, True]
    extra = Archive().add(bright) - Archive().add(faint)
    assert extra == pytest.approx([TESTABLE_BONUS], rel=1e-9, abs=0)
    archive = Archive()
    archive.add(faint)
    assert archive.add(bright) > TESTABLE_BONUS > archive.add(bright)


def test_a_game_teaches_the_slopes_and_the_move_that_pays():
    rng, true = np.random.default_rng(0), np.array([0.5, -2.0, 1.0])
    blind = Directions(np.ones((1, 60, 3, 4), dtype=np.float32), *np.zeros((3, 1, 60, 3)))
    experience, rows = Experience(3, 4), np.arange(60)
    for _ in range(60):
        judged = experience.corrected(blind, moves_too=True)
        move, length = rng.integers(3, size=60), rng.uniform(-1, 1, 60)
        experience.note(rows, move, length, move, 0 * length)
        surprise = length * (true[move] - judged.slopes[0, rows, move])
        experience.learn(surprise, 1.0 * (move == 2), rows[:0])
    assert judged.slopes[0, 0] == pytest.approx(true, rel=0.03, abs=0)
    assert judged.move_logits[0, 0].argmax() == 2


def test_playing_does_not_import_pytorch():
    code = "import haithem, sys; haithem.search('real_singlet', turns=2)\n"
    code += "print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_guided_plays_three_seats_of_four():
    ours, theirs = (
        play_together(
            toy.BOARD, strategy, [Rules(2, seat=n) for n in range(5)], np.random.default_rng(0)
        )
        for strategy in (llam, guided)
    )
    same = [one.table().equals(other.table()) for one, other in zip(ours, theirs, strict=True)]
    assert same == [False, True, True, True, False]


def test_a_long_game_reads_a_bounded_sample_of_its_probes(monkeypatch):
    monkeypatch.setattr(player, "HISTORY", 100)
    network, read = toy.untrained(), []
    state = network.state
    network.state = lambda *inputs: read.append(inputs[1].shape[1]) or state(*inputs)
    playing = toy.player(network, 0, turns=20)
    for _ in range(20):
        playing.play_turn()
    assert read[:4] == [0, 32, 64, 96]
    assert 70 < min(read[4:]) <= max(read) < 130
