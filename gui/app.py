"""Starts the window."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from marginlab.worker import Worker

if TYPE_CHECKING:
    from marginlab.document import Scene


def main(
    source: "Path | Scene | None" = None, give_back: "Callable[[Scene], bool] | None" = None
) -> int:
    # The worker loads the solvers on one core while Qt is loaded on another.
    fitter = Worker("marginlab.frames", "scipy.linalg", "scipy.special")
    fitter.start()
    if sys.platform == "win32" and not hasattr(sys, "frozen"):
        import ctypes

        # Or the taskbar would show the window as Python's, with Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Marginlab")
    from marginlab.gui.launch import run

    return run(fitter, source, give_back)
