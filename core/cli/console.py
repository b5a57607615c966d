"""Talking to the terminal. This module imports nothing heavy."""

import argparse
import codecs
import io
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

FITTED, NO_FIT, REFUSED, FAULT = 0, 1, 2, 3  # exit statuses

_SPELLED = {
    "‖": "||",
    "−": "-",
    "≤": "<=",
    "≥": ">=",
    "…": "...",
    "·": "*",
    "²": "^2",
    "½": "1/2",
    "√": "sqrt",
    "∞": "inf",
    "±": "+-",
    "λ": "lambda",
}


class Parser(argparse.ArgumentParser):
    """Refuses in one line, and takes no abbreviations, which a new option could break."""

    def __init__(self, prog: str, description: str, usage: str | None = None) -> None:
        super().__init__(prog, usage, description, allow_abbrev=False)
        # So that -1=3 and -1e-3 are values, and not unknown options.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message[:1].upper()}{message[1:]}. See {self.prog} --help.")


_records: list[list[str]] = []


@contextmanager
def recorded_warnings() -> Iterator[list[str]]:
    """Gives a list that collects the warnings, which go to standard error as ever."""
    _records.append([])
    try:
        yield _records[-1]
    finally:
        _records.pop()


def warn(message: str) -> None:
    for record in _records:
        record.append(message)
    if sys.stderr:
        print(f"marginlab: {message}", file=sys.stderr)


def explain(error: Exception) -> tuple[int, str]:
    """The exit status and the message that stand in for a traceback."""
    if os.environ.get("MARGINLAB_DEBUG"):
        raise error
    if isinstance(error, ValueError):
        return REFUSED, str(error)
    if isinstance(error, MemoryError):
        return REFUSED, "There is not enough memory. Try fewer points, or a simpler model."
    if isinstance(error, OSError):
        return REFUSED, f"{error.filename or 'Input or output failed'}: {error.strerror or error}."
    if isinstance(error, ImportError):
        return REFUSED, f"A library could not be loaded: {error}"
    return FAULT, f"Marginlab itself failed: {error!r}. Set MARGINLAB_DEBUG=1 to see where."


@contextmanager
def progress_line(title: str) -> Iterator[Callable[[float], None]]:
    """Shows a percentage on a terminal, and wipes it at the end."""
    shown, is_watched = "", bool(sys.stderr and sys.stderr.isatty())

    def show(share: float) -> None:
        nonlocal shown
        if is_watched and (line := f"{title}: {share:4.0%}") != shown:
            print(shown := line, end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)


def prepare_streams() -> None:
    """On a console without Greek letters, λ becomes "lambda" and not an exception."""
    codecs.register_error("marginlab-spell", _spell)
    # Windows gives pipes and files a legacy code page, which would lose the letters of most names.
    in_utf8 = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if in_utf8 else None, errors="marginlab-spell")


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


def _in_ascii(character: str) -> str:
    if character in _SPELLED:
        return _SPELLED[character]
    name = unicodedata.name(character, "")
    if name.startswith("GREEK SMALL LETTER"):
        return name.split()[3].lower()
    return unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode() or "?"
