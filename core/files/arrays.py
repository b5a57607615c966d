"""Files of named arrays: NumPy's .npy and .npz, MATLAB's .mat to version 7, and Octave's text."""

import io
import math
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from marginlab.files import archives, limits
from marginlab.files.content import Content, Format
from marginlab.files.errors import FileError, damaged, quoted
from marginlab.files.isolated import read_isolated
from marginlab.files.table import Column, NumberColumn, Table, TextColumn, join

Arrays = dict[str, NDArray[Any]]
_MAT_HEADER = 128
_MAT_COMPRESSED = 15  # the type of a data element
_OCTAVE_MATRIX = re.compile(
    r"^# name: (\w+)\n# type: [\w ]*matrix\n# rows: (\d{1,9})\n# columns: (\d{1,9})\n([^#]*)",
    re.MULTILINE,
)


def _table(variables: Arrays, content: Content) -> Table:
    """Arrays of one length stand side by side. Each length, as of X and Xtest, is a sheet."""
    usable = {name: each for name, each in _flattened(variables) if _is_usable(each)}
    lengths = {len(array) for array in usable.values() if array.ndim == 1}
    groups: dict[int, Arrays] = {}
    for name, array in usable.items():
        if len(array) not in lengths and array.shape[-1] in lengths:  # a point in each column
            array = array.T
        groups.setdefault(len(array), {})[name] = array
    sheets = {" and ".join(g): g for n, g in groups.items() if sum(a.size for a in g.values()) > n}
    if not sheets:
        raise FileError("The file holds no matrix of real numbers, and no vectors of one length.")
    name = content.wanted_sheets(list(sheets))[0]
    table = _side_by_side(sheets[name])
    return replace(table, sheets=tuple(sheets), sheet=name) if len(sheets) > 1 else table


def _flattened(variables: Arrays) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, array in variables.items():
        parts = {field: array[field] for field in array.dtype.names or ()} or {name: array}
        for part_name, part in parts.items():
            yield part_name, part.ravel() if part.size in part.shape else part


def _is_usable(array: NDArray[Any]) -> bool:
    return array.ndim in (1, 2) and array.size > 1 and array.dtype.kind in "biufUS"


def _side_by_side(arrays: Arrays) -> Table:
    length = len(next(iter(arrays.values())))
    limits.check_extent(length, sum(array.size for array in arrays.values()) // length)
    matrices = {name: array for name, array in arrays.items() if array.ndim == 2}
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
    columns = [
        _column(values, f"{name}{number}" if name else None)
        for name, matrix in matrices.items()
        for number, values in enumerate(matrix.T, 1)
    ]
    columns += [_column(values, name or None) for name, values in vectors.items()]
    if matrices and len(vectors) == 1:
        columns[-1] = replace(columns[-1], role="class")
    return Table(tuple(columns), np.arange(1, length + 1), unit="row")


def _column(values: NDArray[Any], name: str | None) -> Column:
    if values.dtype.kind == "S":
        return TextColumn(join([v.decode("utf-8", "replace") for v in values.tolist()]), name=name)
    if values.dtype.kind == "U":
        return TextColumn(join(values.tolist()), name=name)
    with np.errstate(all="ignore"):
        return NumberColumn(values.astype(np.float64), name=name)


def _read_npy(content: Content) -> Table:
    return _table({"": _npy_array(content.data)}, content)


def _read_npz(content: Content) -> Table:
    members = archives.zip_members(content.data, limits.MAX_UNPACKED, ".npy")
    return _table({PurePosixPath(name).stem: _npy_array(data) for name, data in members}, content)


def _npy_array(data: bytes) -> NDArray[Any]:
    """Pickles are never loaded."""
    stream = io.BytesIO(data)
    with damaged("NumPy file"), warnings.catch_warnings(action="ignore"):
        is_first = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
        if dtype.hasobject:
            raise FileError(
                "The file holds pickled Python objects, which Marginlab never loads because they "
                "can run code. Save arrays of numbers or strings instead."
            )
        if math.prod(shape) * max(1, dtype.itemsize) > len(data):  # before memory is taken for it
            raise FileError("The NumPy file is cut short.")
        array: NDArray[Any] = np.load(io.BytesIO(data), allow_pickle=False)
        if array.dtype.kind == "U":
            array.tolist()  # damaged characters fail here
        return array


def _is_npz(content: Content) -> bool:
    names = archives.zip_names(content.data)
    return bool(names) and all(name.endswith(".npy") for name in names)


def _is_matlab(content: Content) -> bool:
    data = content.data
    if data[124:_MAT_HEADER] in (b"\0\1IM", b"\1\0MI", b"\0\2IM"):
        return True
    # Version 4 has no signature: a type code, rows, columns, a flag and the length of a name.
    code, _, _, is_complex, name = struct.unpack("<5i", data[:20].ljust(20, b"\xff"))
    return code in (0, 10, 20, 30, 40, 50) and is_complex in (0, 1) and 1 < name <= 64


def _read_matlab(content: Content) -> Table:
    if content.data[124:_MAT_HEADER] == b"\0\2IM":
        raise FileError("This is a MATLAB 7.3 file. Save it again with save(…, '-v7').")
    return read_isolated(load_matlab, content, "MATLAB file")


def load_matlab(content: Content) -> Table:
    from scipy.io import loadmat

    size = 0
    for piece in _unpacked_pieces(content.data):
        size += len(piece)
        limits.check_size(size, limits.MAX_UNPACKED, packed=True)
    stream: Any = io.BytesIO(content.data)  # the stubs know only of paths
    variables = loadmat(stream, simplify_cells=True)
    return _table(dict(_matlab_arrays(variables)), content)


def _unpacked_pieces(data: bytes) -> Iterator[bytes]:
    order = {b"IM": "<", b"MI": ">"}.get(data[126:_MAT_HEADER])
    position = _MAT_HEADER
    while order and position + 8 <= len(data):
        kind, length = struct.unpack_from(f"{order}II", data, position)
        start, position = position + 8, position + 8 + length
        unpacker = zlib.decompressobj()
        for at in range(start, min(position, len(data)), 10_000) if kind == _MAT_COMPRESSED else ():
            yield unpacker.decompress(data[at : min(at + 10_000, position)])


def _matlab_arrays(
    variables: dict[str, Any], prefix: str = ""
) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, value in variables.items():
        if name.startswith("__"):
            continue
        if isinstance(value, dict):
            yield from _matlab_arrays(
                value, "" if _is_only(name, variables) else f"{prefix}{name}."
            )
        elif hasattr(value, "toarray"):  # a sparse matrix
            limits.check_extent(max(value.shape), min(value.shape))
            yield prefix + name, value.toarray()
        elif isinstance(value, np.ndarray):
            is_text = value.dtype.hasobject and all(isinstance(v, str) for v in value.flat)
            yield prefix + name, value.astype(str) if is_text else value


def _is_only(name: str, variables: dict[str, Any]) -> bool:
    return all(other == name or other.startswith("__") for other in variables)


def _is_octave(content: Content) -> bool:
    return any(line.startswith("# name: ") for line in content.opening[:2]) and any(
        line.startswith("# type: ") for line in content.opening[:3]
    )


def _read_octave(content: Content) -> Table:
    variables = {}
    for name, rows, columns, text in _OCTAVE_MATRIX.findall(content.text):
        limits.check_extent(max(int(rows), int(columns)), min(int(rows), int(columns)))
        try:
            values = np.array(text.replace("NA", "nan").split(), dtype=np.float64)
            variables[name] = values.reshape(int(rows), int(columns))
        except ValueError:
            raise FileError(f"{quoted(name)} is not {rows} by {columns} real numbers.") from None
    return _table(variables, content)


NPY = Format("NumPy array", (".npy",), lambda c: c.data.startswith(npy.MAGIC_PREFIX), _read_npy)
NPZ = Format("NumPy arrays", (".npz",), _is_npz, _read_npz)
MATLAB = Format("MATLAB", (".mat",), _is_matlab, _read_matlab)
OCTAVE = Format("Octave text", (".mat",), _is_octave, _read_octave)
