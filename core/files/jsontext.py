"""JSON text, read with clear refusals and written for people to read."""

import json
import re
from typing import Any

import msgspec
import numpy as np

from marginlab.files import limits
from marginlab.files.errors import FileError
from marginlab.wording import quoted

WIDTH = 100

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{},"'))
_DEPTH_CHANGE = bytes(1 if byte in b"[{" else 255 if byte in b"]}" else 0 for byte in range(256))


def parse(text: str, first_line: int = 1, **hooks: Any) -> Any:
    if text.count(",") > limits.MAX_ROWS:
        _check_lengths(text)
    try:
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - 20) : error.pos + 20].strip()
        raise FileError(
            f"Line {first_line + error.lineno - 1} is not valid JSON ({error.msg.lower()}), "
            f"near {quoted(near)}."
        ) from None
    except (RecursionError, ValueError):
        raise FileError("The JSON is nested too deeply, or has an endless number.") from None


def _check_lengths(text: str) -> None:
    """Refuses too long a list by its commas: parsed, it takes fifteen times the text's memory."""
    marks = text.encode("ascii", "ignore").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = marks.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    marks = re.sub(rb'"[^"]*"', b"", marks)
    steps = np.frombuffer(marks.translate(_DEPTH_CHANGE), np.int8)
    depths = steps.cumsum(dtype=np.int8)
    for depth in (1, 2, 3):
        # An opening bracket, and then a zero for each comma of its own.
        if bytes(limits.MAX_ROWS + 1) in steps[(depths == depth) & (steps >= 0)].tobytes():
            limits.check_extent(limits.MAX_ROWS + 1, 1)
    limits.check_cells(marks.count(b",") - limits.MAX_ROWS)  # an index may come on top


def readable(value: Any, indent: str = "") -> str:
    """Indented, but with each point and each short record on one line."""
    inner = indent + "  "
    if isinstance(value, list) and value and isinstance(value[0], list | tuple):
        # Rows hold only numbers. msgspec writes them ten times faster, which a drag would feel.
        rows = msgspec.json.encode(value).decode()[1:-1].replace(",", ", ")
        rows = rows.replace("], [", f"],\n{inner}[")
        return f"[\n{inner}{rows}\n{indent}]"
    if isinstance(value, dict) and (not indent or len(_flat(value)) > WIDTH - 20):
        items = (f"{inner}{_flat(key)}: {readable(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(items) + f"\n{indent}}}"
    return _flat(value)


def _flat(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    # Reading drops these invisible characters unless they are spelled out.
    return text.replace("\ufeff", r"\ufeff").replace("\u200b", r"\u200b")
