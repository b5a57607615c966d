"""Experiments that refit or resample a document."""

from collections.abc import Iterator

import numpy as np

from marginlab.populations.streams import uniforms
from marginlab.solvers.arrays import Indices, Progress, subprogress


def evenly(count: int, most: int) -> Indices:
    """At most so many of the indices below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def stages(progress: Progress, count: int) -> Iterator[Progress]:
    """The Progress of each of so many equal stages. The work can be cancelled between them."""
    for index in range(count):
        progress(index / count)
        yield subprogress(progress, index / count, (index + 1) / count)


def shuffled(n: int, key: str) -> Indices:
    """The numbers below n in a random order that the key fixes."""
    return np.argsort(uniforms(key, n, 1)[:, 0], kind="stable")
