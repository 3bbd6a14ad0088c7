import subprocess
import sys
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import pytest

from engine.jobs import control, processes
from store.records.brief import Brief
from store.records.options import Options

START = Path(__file__).parents[1] / "start.py"
NOTHING_FITS = "ERROR: No matching distribution found for sentencex>=1.0.32"


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (NOTHING_FITS, "sentencex has no ready-made wheel for Python"),
        ("error: subprocess-exited-with-error\nCargo is not installed", "a package has no ready-made wheel"),
        (f"Retrying after connection broken by 'NewConnectionError'\n{NOTHING_FITS}", "pip could not reach"),
        ("OSError: [Errno 28] No space left on device", "the disk is full"),
    ],
)
def test_a_failed_set_up_is_given_its_real_cause(output, cause):
    assert run_path(START)["advice_on"](output).startswith(cause)


@pytest.mark.parametrize(
    ("script", "slow"),
    [
        ("import runpy; runpy.run_module('tui', run_name='__main__')", "click"),
        (f"import runpy; runpy.run_path({str(START)!r}, run_name='__main__')", "hashlib.sha256"),
    ],
    ids=["footnote", "start.py"],
)
def test_ctrl_c_during_start_up_prints_no_traceback(script, slow):
    interrupt = f"""
import hashlib, sys
def interrupt(*_):
    raise KeyboardInterrupt
class Finder:
    def find_spec(name, *_):
        return interrupt() if name == {slow!r} else None
sys.meta_path.insert(0, Finder)
hashlib.sha256 = interrupt
"""
    done = subprocess.run([sys.executable, "-c", interrupt + script], capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (130, "")


def test_on_windows_a_worker_opens_no_console(db, web, monkeypatch):
    run, started = control.create_run(db, Brief("Why?"), Options(model="none", search=(web.search,))), []
    flags = {"CREATE_NO_WINDOW": 0x08000000, "CREATE_NEW_PROCESS_GROUP": 0x200, "DETACHED_PROCESS": 0x8}
    windows = SimpleNamespace(**flags, DEVNULL=-3, Popen=lambda _, **how: started.append(how["creationflags"]))
    monkeypatch.setattr(processes, "subprocess", windows)
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32", executable=sys.executable))

    control.launch(db, run.id)

    assert started == [0x08000200]
