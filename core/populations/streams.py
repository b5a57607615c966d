"""Random numbers that are the same on every platform and in every version of numpy."""

import hashlib

import numpy as np

from marginlab.solvers.arrays import Floats


def uniforms(key: str, rows: int, columns: int) -> Floats:
    """Independent numbers in [0, 1). Different keys give independent streams.

    numpy promises a fixed stream only for the raw bits, so they are converted here.
    """
    seed = int.from_bytes(hashlib.sha256(key.encode()).digest(), "big")
    bits = np.random.PCG64(seed).random_raw(rows * columns)
    return np.asarray((bits >> 11) * 2.0**-53, dtype=np.float64).reshape(rows, columns)
