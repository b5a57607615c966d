"""A population as a pool of points that is drawn from with replacement, so true means are exact."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import scipy

from marginlab import populations
from marginlab.dataset import Dataset
from marginlab.document import Document, SampleSpec
from marginlab.populations.streams import uniforms
from marginlab.solvers.arrays import Floats, Indices
from marginlab.studies.proofs.classes import FunctionClass, class_of

POOL = 10_000
TRIALS = 2000
MOST_POINTS = 1000  # in the sample of a trial
_WORK = 6e7  # entries of the table that one set of trials may add up
_ROWS_AT_ONCE = 5000


@dataclass(frozen=True, eq=False)
class Pool:
    functions: FunctionClass
    points: Dataset
    corner: Floats  # the largest |coordinate| in the population's box, (2,)
    table: Floats  # (POOL, k)
    truth: Floats  # its mean row

    def trials(self, n: int) -> int:
        """How many samples of n points are quick to draw."""
        return int(np.clip(round(_WORK / (n * self.table.shape[1]), -2), 200, TRIALS))

    def draw(self, trials: int, n: int, purpose: str) -> Indices:
        """A sample in each row. Those for different purposes are independent."""
        return np.asarray(uniforms(f"{purpose} of {n}", trials, n) * POOL, dtype=np.intp)

    def means(self, samples: Indices, signs: Floats | float = 1.0) -> Floats:
        """(1/n) Σ sᵢ·table[zᵢ] for each sample, (trials, k)."""
        trials, n = samples.shape
        weights = np.broadcast_to(signs, samples.shape).astype(self.table.dtype).ravel()
        rows = weights, samples.ravel(), n * np.arange(trials + 1)
        sums = scipy.sparse.csr_array(rows, shape=(trials, POOL)) @ self.table
        return np.asarray(sums.astype(np.float64) / n)


def pool_of(document: Document, class_name: str = "") -> Pool:
    functions = class_of(document, class_name)
    assert document.provenance is not None
    if not len(document.points):
        raise ValueError("There are no points. Press Resample to draw some.")
    return _pool(replace(document.provenance.spec, size=0, seed=0, test_size=0), functions)


def mean_row(functions: FunctionClass, points: Dataset) -> Floats:
    """Of the points' table, in bounded memory."""
    blocks = np.array_split(np.arange(len(points)), len(points) // _ROWS_AT_ONCE + 1)
    sums = [functions.table(points.only(each)).sum(axis=0, dtype=np.float64) for each in blocks]
    return np.asarray(np.sum(sums, axis=0) / len(points))


def coins(trials: int, n: int, purpose: str) -> Floats:
    """Fair signs, (trials, n)."""
    return np.where(uniforms(f"coins {purpose}", trials, n) < 0.5, -1.0, 1.0)


@lru_cache(maxsize=2)  # every frame of a drag asks for it
def _pool(spec: SampleSpec, functions: FunctionClass) -> Pool:
    points = populations.fresh(spec, POOL, "pool")
    corner = np.abs(populations.box(spec)).reshape(2, 2).max(axis=1)
    table = functions.table(points)
    return Pool(functions, points, corner, table, table.mean(axis=0, dtype=np.float64))
