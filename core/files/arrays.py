"""NumPy's .npy and .npz, and the sparse matrices that SciPy keeps in the latter."""

import io
import math
import warnings
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.lib import format as npy

from marginlab.files import archives, limits
from marginlab.files.content import Content, Format
from marginlab.files.errors import FileError, damaged
from marginlab.files.isolated import read_isolated
from marginlab.files.table import Table
from marginlab.files.variables import Array, table_of_variables


def dense(matrix: Any) -> Array:
    """A SciPy sparse matrix as an array, if that is within the limits."""
    limits.check_extent(max(matrix.shape), min(matrix.shape))
    return np.asarray(matrix.toarray())


def _read_npy(content: Content) -> Table:
    return table_of_variables({"": _npy_array(content.data)}, content)


def _read_npz(content: Content) -> Table:
    members = archives.zip_members(content.data, limits.MAX_UNPACKED, ".npy")
    arrays = {PurePosixPath(name).stem: _npy_array(data) for name, data in members}
    if {"format", "shape", "data"} <= arrays.keys() and arrays["format"].size == 1:
        return read_isolated(load_sparse, content, "sparse matrix")
    return table_of_variables(arrays, content)


def load_sparse(content: Content) -> Table:
    from scipy.sparse import load_npz

    return table_of_variables({"": dense(load_npz(io.BytesIO(content.data)))}, content)


def _npy_array(data: bytes) -> Array:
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
        array: Array = np.load(io.BytesIO(data), allow_pickle=False)
        if array.dtype.kind == "U":
            array.tolist()  # damaged characters fail here
        return array


def _is_npz(content: Content) -> bool:
    names = archives.zip_names(content.data)
    return bool(names) and all(name.endswith(".npy") for name in names)


NPY = Format("NumPy array", (".npy",), lambda c: c.data.startswith(npy.MAGIC_PREFIX), _read_npy)
NPZ = Format("NumPy arrays", (".npz",), _is_npz, _read_npz)
