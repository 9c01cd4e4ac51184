"""Where compiled kernels are kept."""

import os
import subprocess
import sys

KERNEL = "from haithem.kernels import kernel\nprint(kernel(lambda x: 2 * x)(21))\n"


def test_without_a_cache_folder_a_kernel_runs_and_nothing_is_kept_beside_its_source(tmp_path):
    script = tmp_path / "double.py"
    script.write_text(KERNEL)
    unwritable = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(script))
    ran = subprocess.run(
        [sys.executable, script], env=os.environ | unwritable, capture_output=True, text=True
    )
    assert ran.stdout == "42\n" and "Set XDG_CACHE_HOME" in ran.stderr
    assert list(tmp_path.iterdir()) == [script]
