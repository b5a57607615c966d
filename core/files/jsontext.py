"""JSON text, read with clear refusals and written for people to read."""

import json
from typing import Any

from marginlab.files.errors import FileError, quoted

WIDTH = 100


def parse(text: str, first_line: int = 1, **hooks: Any) -> Any:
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


def readable(value: Any, indent: str = "") -> str:
    """Indented, but with each point and each short record on one line."""
    inner = indent + "  "
    if isinstance(value, list) and value and isinstance(value[0], list | tuple):
        rows = _flat(value)[1:-1].replace("], [", f"],\n{inner}[")  # rows hold only numbers
        return f"[\n{inner}{rows}\n{indent}]"
    if isinstance(value, dict) and (not indent or len(_flat(value)) > WIDTH - 20):
        items = (f"{inner}{_flat(key)}: {readable(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(items) + f"\n{indent}}}"
    return _flat(value)


def _flat(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    # Reading drops these invisible characters unless they are spelled out.
    return text.replace("\ufeff", r"\ufeff").replace("\u200b", r"\u200b")
