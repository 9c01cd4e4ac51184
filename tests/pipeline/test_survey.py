"""Surveys: thinning, pooling, failures, and a real scheduler with workers that die."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import numpy as np
import pandas as pd
import pytest
from distributed import Client

import haithem
from haithem.cluster import Cluster, Failure
from haithem.pipeline.settings import load_settings
from haithem.pipeline.survey import DEFAULTS, choose_lagrangians, run_survey, survey_settings
from haithem.pipeline.thinning import rarity, rounded
from haithem.scan.cells import cells
from haithem.theory.equivalence import theory_key
from tests.pipeline.runs import BUDGET, HAITHEM, contents

NAMES = ("real_singlet", "scalar_triplet", "dirac_dark_photon", "fermion_triplet")
PROBES = 640
SETTINGS = load_settings(defaults=DEFAULTS, probes=PROBES, strategy="guided")


class InProcess:
    """A cluster that does its jobs here, last first, and fails those that it is told to."""

    address = None

    def __init__(self, failing=(), stop_after=None):
        self.failing, self.stop_after, self.done = failing, stop_after, []

    @contextmanager
    def running(self, work, jobs):
        yield ((name, self._do(name, work, jobs[name])) for name in reversed(jobs))

    def _do(self, name, work, job):
        if len(self.done) == self.stop_after:
            raise KeyboardInterrupt
        self.done.append(name)
        return Failure("It ran out of luck.") if name in self.failing else work(job)


def survey(folder, cluster, names=NAMES, settings=SETTINGS):
    return run_survey([haithem.load(name) for name in names], settings, folder, cluster)


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """A survey on the default cluster, with one worker."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("haithem.report.page.plan_figures", lambda report, pool: {})
        return survey(tmp_path_factory.mktemp("local"), Cluster(workers=1))


def test_a_sample_is_seeded_and_holds_no_theory_twice():
    def keys(multiplets, sample, seed):
        return [theory_key(one) for one in choose_lagrangians([], multiplets, sample, seed)]

    every = keys(None, None, 0)
    assert keys(1, 10, 0) == keys(1, 10, 0) != keys(1, 10, 1)
    assert len(set(keys(1, 10, 0)) & set(every)) == 10
    assert keys(1, 1000, 0) == every
    assert [len(one.fields) for one in choose_lagrangians(["real_singlet"], 3, 2, 0)] == [1, 3, 3]


def test_thinning_leaves_the_tree_and_the_ranking_as_they_are(discovered):
    few = haithem.discover("real_singlet", config={"keep": 20}, **BUDGET)
    assert len(few.allowed) < len(discovered.allowed) / 2
    assert few.points["region"].isna().sum() == 20
    assert few.tree.ranking["nominal"] == discovered.tree.ranking["nominal"]
    for leaf, whole in zip(few.tree.leaves, discovered.tree.leaves, strict=True):
        assert (leaf.path, leaf.regions, leaf.strays) == (whole.path, whole.regions, whole.strays)
        assert leaf.points >= min(whole.points, 20 * bool(leaf.regions))

    def weights(points):
        return points.groupby(["region", cells(points)])["weight"].sum()

    pd.testing.assert_series_equal(
        weights(few.allowed), weights(discovered.allowed), rtol=1e-12, atol=0
    )


def test_a_clump_is_as_rare_as_one_lone_point():
    positions = np.array([[1.1]] * 9 + [[110.0]])
    same = np.zeros(10, dtype=np.int64)
    assert rarity(same, same, positions) == pytest.approx([1 / 9] * 9 + [1], rel=1e-12, abs=0)


def test_rounding_keeps_four_digits_of_the_quantities_and_all_of_the_rest(discovered):
    points = rounded(discovered.points)
    pd.testing.assert_frame_equal(points, discovered.points, rtol=2**-13, atol=0)
    assert not points["m_dm"].equals(discovered.points["m_dm"])
    assert points[["m_S", "lam_HS", "weight"]].equals(
        discovered.points[["m_S", "lam_HS", "weight"]]
    )


def test_a_lagrangian_is_searched_in_a_survey_as_it_is_alone(local):
    alone = haithem.discover("real_singlet", probes=PROBES, strategy="guided", config=DEFAULTS)
    assert local.report.search.lagrangians[0] == alone.report.search.lagrangians[0]
    own = local.points[local.points["lagrangian"] == "real_singlet"]
    assert np.array_equal(own["parameter_2"], alone.points["lam_HS"])
    assert [region.id for region in local.regions] == [
        f"R{n + 1}" for n in range(len(local.regions))
    ]


def test_finished_searches_outlast_a_stop_and_a_failure(local, tmp_path, no_figures):
    with pytest.raises(KeyboardInterrupt):
        survey(tmp_path, InProcess(stop_after=1))
    with pytest.raises(haithem.InputError, match="holds another run"):
        survey(tmp_path, InProcess(), NAMES[:2])

    second = InProcess(failing=["real_singlet"])
    partial = survey(tmp_path, second)
    assert len(second.done) == len(NAMES) - 1
    assert partial.report.search.failed == {"real_singlet": "It ran out of luck."}
    assert [search.lagrangian for search in partial.report.search.lagrangians] == list(NAMES[1:])
    assert "The search of real_singlet failed" in contents(tmp_path)["report.md"].decode()

    third = InProcess()
    survey(tmp_path, third)
    assert third.done == ["real_singlet"]
    assert contents(tmp_path)["report.json"] == contents(local.folder)["report.json"]
    assert not (tmp_path / "searches").exists()


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def test_a_scheduler_gives_the_local_report_though_a_worker_and_the_client_are_killed(
    local, tmp_path, no_figures
):
    """The workers have a folder of their own, and the client's is given by a relative path."""
    (elsewhere := tmp_path / "elsewhere").mkdir()
    dask, hidden = (sys.executable, "-m", "dask"), ("--no-dashboard", "--dashboard-address")
    loopback = ("--host", "127.0.0.1", *hidden, "127.0.0.1:0")
    card = ("--scheduler-file", tmp_path / "scheduler.json")

    with ExitStack() as stack:

        def start(*arguments, cwd=elsewhere):
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(elsewhere)}
            process = subprocess.Popen(
                arguments, cwd=cwd, env=environment, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start(*dask, "scheduler", "--port", "0", *loopback, *card)
        workers = {
            name: start(
                *dask, "worker", "--no-nanny", "--nthreads=1", "--name", name, *loopback, *card
            )
            for name in ("one", "two")
        }
        watcher = stack.enter_context(Client(scheduler_file=str(card[1]), timeout=300))
        watcher.wait_for_workers(2, timeout=300)
        address = watcher.scheduler.address
        options = ("-o", "run", "--probes", str(PROBES), "--scheduler", address)
        client = start(*HAITHEM, "survey", *NAMES, *options, cwd=tmp_path)

        busy = wait_until(lambda: [at for at, tasks in watcher.processing().items() if tasks])
        workers[watcher.scheduler_info()["workers"][busy[0]]["name"]].kill()
        wait_until(lambda: list((tmp_path / "run/searches").glob("[!.]*")))
        client.kill()
        client.wait()
        assert not (tmp_path / "run/report.json").exists()
        survey(tmp_path / "run", Cluster(address))

    assert contents(tmp_path / "run")["report.json"] == contents(local.folder)["report.json"]


@pytest.mark.parametrize(
    ("names", "asked", "strategy"),
    [
        (["real_singlet", "inert_doublet"], None, "guided"),
        (["real_singlet", "singlet_doublet"], None, "llam"),
        (["real_singlet"], "llam", "llam"),
        (["singlet_doublet"], "de", "de"),
    ],
)
def test_the_network_searches_a_survey_with_several_multiplets(names, asked, strategy):
    settings = load_settings(defaults=DEFAULTS, strategy=asked)
    assert survey_settings(settings, choose_lagrangians(names, None, None, 0)).strategy == strategy
