"""marginlab-gui: the marginlab command for shortcuts, which on Windows opens no console."""

import ctypes
import sys
from collections.abc import Sequence

from marginlab import cli
from marginlab.cli import console

_ERROR_ICON = 0x10


def main(argv: Sequence[str] | None = None) -> int:
    with console.recorded_warnings() as warnings:
        status = cli.main(argv)
    if sys.platform == "win32" and status and warnings and not sys.stderr:
        # Windows' own box, since the trouble may be that Qt does not load.
        ctypes.windll.user32.MessageBoxW(None, warnings[-1], "Marginlab", _ERROR_ICON)
    return status
