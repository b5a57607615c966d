import gc
import os
import sys
from pathlib import Path

import pytest

# Windows' offscreen platform finds no fonts.
os.environ.setdefault("QT_QPA_PLATFORM", "windows" if sys.platform == "win32" else "offscreen")
# Set before numpy loads. Idle BLAS threads spin, on the cores that the other tests need.
for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
pytest.register_assert_rewrite("support.invariants")


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """One more than the cores, since a window's tests often wait for its timers.

    The tests of one file run in this process: starting others would take longer.
    """
    first, *others = {Path(each.partition("::")[0]) for each in config.args}
    return 0 if first.is_file() and not others else (os.cpu_count() or 1) + 1


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is loaded here lives to the end, so no search for garbage need look through it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.collect()
        gc.freeze()
        gc.enable()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """No test may touch the settings or the recovery files of whoever runs it."""
    monkeypatch.setenv("MARGINLAB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def spare_workers():
    from support.windows import SpareWorkers

    spares = SpareWorkers()
    yield spares
    spares.close()


@pytest.fixture
def windows(qapp, home, spare_workers, monkeypatch):
    """Opens windows, and at the end checks that none of them met a fault or left a widget."""
    from support.windows import Windows

    opened = Windows(qapp, spare_workers, monkeypatch)
    yield opened
    opened.close_all()


@pytest.fixture
def ui(windows):
    """A window on the opening example, fitted."""
    return windows.open()
