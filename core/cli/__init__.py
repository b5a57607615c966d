"""The marginlab command. Each subcommand is a module here, imported only when it is used."""

import argparse
import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from marginlab.cli import console, system

COMMANDS = {
    "fit": "print the fit and its bounds, for one file or many",
    "predict": "fit one file, and write the rows of another with their predictions",
    "convert": "read any supported format, and write .csv, .tsv, .libsvm or .mlab",
    "sample": "draw points from a built-in population",
    "plot": "save the canvas or a view as .png, .svg or .pdf; needs no display",
    "sweep": "tabulate the errors and bounds along one parameter or two",
    "tune": "choose one parameter or two by cross-validation",
    "handout": "write a lesson's steps as a PDF, with or without the answers",
}
INTERRUPTED, PIPE_CLOSED = 130, 141  # as shells report those signals


def main(argv: Sequence[str] | None = None) -> int:
    console.prepare_streams()
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        if sys.stdout:
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if isinstance(error, OSError):
            _drop_output()
            if _is_closed_pipe(error):
                return PIPE_CLOSED
        status, message = console.explain(error)
        console.warn(message)
        return status


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        return _open_window(arguments)
    name = arguments[0]
    command = import_module(f"{__name__}.{name}")
    parser = console.Parser(f"marginlab {name}", f"{COMMANDS[name].capitalize()}.", command.USAGE)
    command.configure(parser)
    status: int = command.run(parser.parse_intermixed_args(arguments[1:]))
    return status


def _open_window(arguments: list[str]) -> int:
    parser = console.Parser(
        "marginlab",
        "Draw points and watch a kernel method's fit, margins and error bounds follow.",
        "%(prog)s [FILE]\n       %(prog)s COMMAND [--help] ...",
    )
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "commands:\n" + "\n".join(f"  {k:<10}  {v}" for k, v in COMMANDS.items())
    text = "open it in the window; or a built-in data set, such as penguins"
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=text)
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    given, others = parser.parse_known_args(arguments)
    if given.version:
        print("marginlab", import_module("importlib.metadata").version("marginlab"))
        return 0
    commands = ", ".join(COMMANDS)
    if given.file and not given.file.exists():
        from marginlab.lessons import data_sets  # late: it loads numpy

        if str(given.file) not in (known := data_sets()):
            raise ValueError(
                f"{given.file}: There is no such file or command ({commands}). "
                f"The built-in data sets are {', '.join(known)}."
            )
    if others:
        parser.error(f"{others[0]} needs a command first ({commands}); the window takes one file")
    if problem := system.window_problem():
        raise ValueError(problem)
    from marginlab.gui.app import main as window

    return window(given.file)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument, as it does a bad name, which comes with the name."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _drop_output() -> None:
    """Python flushes once more as it exits, and would fail again."""
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())
