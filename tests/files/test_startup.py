"""Starting quickly loads no more than the job needs, and leaves a user's process as it was."""

import gc
import inspect
import pickle
import subprocess
import sys

import pytest

import haithem


def test_a_function_leaves_the_collector_as_it_was():
    before = gc.get_threshold()
    gc.set_threshold(500, 7, 3)
    try:
        haithem.load("real_singlet")
        with pytest.raises(haithem.InputError):
            haithem.load("no_such_model")
        assert gc.get_threshold()[:2] == (500, 7)
        assert gc.get_threshold()[2] <= 3  # some versions of Python report 0
    finally:
        gc.set_threshold(*before)


def test_a_function_keeps_its_signature_and_can_go_to_another_process():
    assert "points" in inspect.signature(haithem.evaluate).parameters
    assert pickle.loads(pickle.dumps(haithem.evaluate)) is haithem.evaluate


def test_reading_settings_loads_no_library_of_a_strategy():
    code = "import sys, haithem.pipeline.settings; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "haithem.pipeline.strategies" in loaded
    assert not {"torch", "sklearn", "cmaes", "scipy.stats"} & set(loaded)
