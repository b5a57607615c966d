"""Octave's text files: for each variable, lines of "# key: value" and then its data."""

import math
import re

import numpy as np

from marginlab.files import limits
from marginlab.files.content import Content, Format
from marginlab.files.errors import FileError
from marginlab.files.table import Table
from marginlab.files.variables import Array, Unread, Variable, table_of_variables
from marginlab.wording import quoted

_ENTRY = re.compile(r"^# (\w+): (.*)\n", re.MULTILINE)
_COMMENT = re.compile(r"^#.*", re.MULTILINE)
_REAL = re.compile(r"(bool |float |u?int\d+ )?matrix")
_CELL = "<cell-element>"


def _is_octave(content: Content) -> bool:
    return any(line.startswith("# name: ") for line in content.opening[:2]) and any(
        line.startswith("# type: ") for line in content.opening[:3]
    )


def _read(content: Content) -> Table:
    blocks: list[list[str]] = []  # each variable's text, followed by that of its cells
    for block in f"\n{content.text}\n".split("\n# name: ")[1:]:
        if blocks and block.startswith(_CELL):
            blocks[-1].append(block)
        else:
            blocks.append([block])
    variables = {}
    for block, *cells in blocks:
        name, _, text = block.partition("\n")
        try:
            variables[name] = _variable(text + "\n", cells)
        except FileError:
            raise
        except (ValueError, LookupError, ArithmeticError):
            raise FileError(f"{quoted(name)} does not hold the numbers that it declares.") from None
    return table_of_variables(variables, content)


def _variable(text: str, cells: list[str]) -> Variable:
    entries = dict(_ENTRY.findall(text))
    kind = entries["type"].removeprefix("global ")
    if kind == "cell":
        words = [_strings(cell + "\n") for cell in cells]
        is_text = all(len(each) == 1 for each in words)
        return np.array(words).reshape(_shape(entries), order="F") if is_text else Unread(kind)
    if kind.endswith("string"):
        return np.array(_strings(text))
    if "scalar" in kind or kind == "bool":  # the fields of a scalar struct follow as variables
        return np.empty(0)
    if not (_REAL.fullmatch(kind) or kind.endswith("range") or kind == "sparse matrix"):
        return Unread(kind)
    numbers = np.array(_COMMENT.sub("", text).replace("NA", "nan").split(), dtype=np.float64)
    if kind.endswith("range"):
        first, last, step = numbers[:3].tolist()
        count = math.floor((last - first) / step + 1e-10) + 1
        limits.check_extent(count, 1)
        return np.asarray(first + step * np.arange(count))
    if "ndims" in entries:  # the sizes come first, and the values run down the columns
        sizes, values = np.split(numbers, [int(entries["ndims"])])
        return values.reshape([int(size) for size in sizes.tolist()], order="F")
    shape = _shape(entries)
    return _sparse(numbers, shape) if kind == "sparse matrix" else numbers.reshape(shape)


def _shape(entries: dict[str, str]) -> tuple[int, int]:
    shape = int(entries["rows"]), int(entries["columns"])
    limits.check_extent(max(shape), min(shape))
    return shape


def _strings(text: str) -> list[str]:
    return re.findall(r"^# length: \d+\n(.*)", text, re.MULTILINE)


def _sparse(numbers: Array, shape: tuple[int, int]) -> Array:
    matrix = np.zeros(shape)
    for row, column, value in numbers.reshape(-1, 3).tolist():
        matrix[int(row) - 1, int(column) - 1] = value
    return matrix


OCTAVE = Format("Octave text", (".mat",), _is_octave, _read)
