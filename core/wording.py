"""Counts, lists and users' words as they stand in a sentence."""

from collections.abc import Sequence


def printable(text: str, longest: int = 60) -> str:
    """A user's text on one short line, with nothing in it that a terminal would obey."""
    shown = "".join(c if c.isprintable() else " " for c in text[:longest])
    return shown + "…" if len(text) > longest else shown


def quoted(text: str) -> str:
    return f'"{printable(text)}"'


def listed(items: Sequence[str], most: int = 20) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
