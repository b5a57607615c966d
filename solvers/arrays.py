"""Type names shared by every layer."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Long work reports the share done, from 0 to 1. The callback may raise to cancel the work.
Progress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The Progress of work that nobody is waiting on."""


def subprogress(progress: Progress, start: float, end: float) -> Progress:
    """The Progress of a stage that takes the whole from `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)
