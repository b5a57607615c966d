"""MATLAB's .mat files: through SciPy to version 7, and through mat-io for version 7.3."""

import io
import struct
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from marginlab.files import limits, optional
from marginlab.files.content import Content, Format
from marginlab.files.isolated import read_isolated
from marginlab.files.objects import variables_in
from marginlab.files.table import Table
from marginlab.files.variables import Unread, table_of_variables

_MAT_HEADER = 128
_MAT_COMPRESSED = 15  # the type of a data element
_VERSIONS_5_TO_7, _VERSION_7_3 = (b"\0\1IM", b"\1\0MI"), b"\0\2IM"


def _is_matlab(content: Content) -> bool:
    data = content.data
    if data[124:_MAT_HEADER] in (*_VERSIONS_5_TO_7, _VERSION_7_3):
        return True
    # Version 4 has no signature: a type code, rows, columns, a flag and the length of a name.
    code, _, _, is_complex, name = struct.unpack("<5i", data[:20].ljust(20, b"\xff"))
    return code in (0, 10, 20, 30, 40, 50) and is_complex in (0, 1) and 1 < name <= 64


def _read(content: Content) -> Table:
    if content.data[124:_MAT_HEADER] != _VERSION_7_3:
        return read_isolated(load_matlab, content, "MATLAB file")
    optional.require("a MATLAB 7.3 file", "matio")
    return read_isolated(load_version_7_3, content, "MATLAB file")


def load_version_7_3(content: Content) -> Table:
    from matio import load_from_mat

    with tempfile.TemporaryDirectory() as folder:  # the library takes only a path
        (path := Path(folder, "data.mat")).write_bytes(content.data)
        return table_of_variables(variables_in(load_from_mat(str(path))), content)


def load_matlab(content: Content) -> Table:
    from scipy.io.matlab import MatlabOpaque, loadmat, varmats_from_mat

    size = 0
    for piece in _unpacked_pieces(content.data):
        size += len(piece)
        limits.check_size(size, limits.MAX_UNPACKED, packed=True)
    stream: Any = io.BytesIO(content.data)  # the stubs know only of paths
    loaded = loadmat(stream, simplify_cells=True)
    # SciPy files every object, such as a table, under one name. Apart, each tells its own.
    if any(isinstance(value, MatlabOpaque) for value in loaded.values()):
        loaded = {name: each for name, each in loaded.items() if not isinstance(each, MatlabOpaque)}
        loaded |= dict(_objects(varmats_from_mat(stream)))
    return table_of_variables(variables_in(loaded), content)


def _objects(files: list[tuple[str, Any]]) -> Iterator[tuple[str, Unread]]:
    """The name and the class of each object, from files of one variable each."""
    from scipy.io.matlab import MatlabOpaque, loadmat

    for _, file in files:
        for key, value in loadmat(file).items():
            if isinstance(value, MatlabOpaque):
                parts = (np.ravel(part).astype(str)[0] for part in value[0].tolist()[:-1])
                *name, _, kind = map(str, parts)  # newer SciPy has the name as the key
                yield "".join(name) or key, Unread(kind)


def _unpacked_pieces(data: bytes) -> Iterator[bytes]:
    order = {b"IM": "<", b"MI": ">"}.get(data[126:_MAT_HEADER])
    position = _MAT_HEADER
    while order and position + 8 <= len(data):
        kind, length = struct.unpack_from(f"{order}II", data, position)
        start, position = position + 8, position + 8 + length
        unpacker = zlib.decompressobj()
        for at in range(start, min(position, len(data)), 10_000) if kind == _MAT_COMPRESSED else ():
            yield unpacker.decompress(data[at : min(at + 10_000, position)])


MATLAB = Format("MATLAB", (".mat",), _is_matlab, _read)
