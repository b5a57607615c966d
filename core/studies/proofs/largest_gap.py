"""The largest gap G = sup_g (true mean − sample mean), on the sample and over fresh samples.

    the fit's gap ≤ G;    one point moves G by at most M/n;    P(G ≥ E G + ε) ≤ exp(−2nε²/M²)

The last is McDiarmid's inequality. It holds for Rad as well, and for R̂ with 2M for M.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from marginlab.analysis import Analysis
from marginlab.dataset import Dataset
from marginlab.solvers.arrays import Floats, Indices, Progress, unwatched
from marginlab.solvers.bounds.bound import deviation
from marginlab.solvers.numerics.linalg import one_thread
from marginlab.solvers.solution import Solution
from marginlab.studies import evenly
from marginlab.studies.proofs.classes import FunctionClass, Member
from marginlab.studies.proofs.pool import MOST_POINTS, Pool, coins, mean_row, pool_of

FLIPS = 100  # for the complexity of each sample
MOST_MOVED = 40  # points that are tried elsewhere
_PLACES_ACROSS = 9
_WORK = 1.5e9  # multiplications for the complexities


class Gap(NamedTuple):
    """One member's mean loss on the population and on the sample."""

    member: Member
    true: float
    sample: float

    @property
    def size(self) -> float:
        return self.true - self.sample


@dataclass(frozen=True, eq=False)
class Corridor:
    """What moving one point does to G."""

    centre: float  # G before the move
    width: float  # M/n
    points: Indices
    lows: Floats  # the least G found with each of these points put elsewhere
    highs: Floats
    moved: int | None  # the point that has been moved, if one has


@dataclass(frozen=True, eq=False)
class Resampled:
    """One value for each fresh sample of n points."""

    n: int
    spread: float  # M
    gaps: Floats
    rad: Floats  # of the first samples only, or of none
    r_hat: Floats

    def bounds(self, absolute: bool, delta: float) -> Floats:
        """R̂ + 3M·dev(δ/2), or the same with 2·Rad. Each is a bound on its own sample's G."""
        complexity = self.r_hat if absolute else 2 * self.rad
        return complexity + 3 * self.spread * deviation(self.n, delta / 2)


@dataclass(frozen=True, eq=False)
class LargestGap:
    functions: FunctionClass
    n: int
    value: float  # G
    true: Floats  # the mean losses along the row of members that holds the largest gap
    sample: Floats
    largest: Gap
    fit: Gap
    is_own_fit: bool  # if not, the scene's fit is outside the class, and this is the class's best
    corridor: Corridor
    resampled: Resampled | None
    complexity: tuple[float, float] | None  # this sample's Rad and R̂


def largest_gap(
    analysis: Analysis,
    class_name: str = "",
    before: Dataset | None = None,
    resample: int = 0,
    with_complexity: bool = False,
    progress: Progress = unwatched,
) -> LargestGap:
    """`before` is the sample before one point was moved. `resample` is the n of fresh samples."""
    points, pool = analysis.document.points, pool_of(analysis.document, class_name)
    functions, n = pool.functions, len(points)
    mean = mean_row(functions, points)
    true, sample = functions.members(pool.truth), functions.members(mean)

    def gap_of(member: Member) -> Gap:
        return Gap(member, float(true[member]), float(sample[member]))

    largest = gap_of(divmod(int(np.argmax(true - sample)), true.shape[1]))
    own = _member_of(functions, analysis.solution)
    complexity = None
    if with_complexity and n <= MOST_POINTS:
        complexity = _complexities(functions, functions.table(points), coins(FLIPS, n, "Rad"))
    return LargestGap(
        functions=functions,
        n=n,
        value=float(functions.sup(pool.truth - mean)),
        true=true[largest.member[0]],
        sample=sample[largest.member[0]],
        largest=largest,
        fit=gap_of(own or divmod(int(np.argmin(sample)), true.shape[1])),
        is_own_fit=own is not None,
        corridor=_corridor(pool, points if before is None else before, points),
        resampled=resampled(pool, min(resample, MOST_POINTS), with_complexity)
        if resample
        else None,
        complexity=complexity,
    )


def mcdiarmid(excess: Floats, n: int, spread: float) -> Floats:
    """The most that the chance of such an excess can be, if one point moves it by ≤ spread/n."""
    return np.asarray(np.exp(-2 * n * (excess / spread) ** 2))


def changed_points(before: Dataset, after: Dataset) -> Indices:
    """Of two samples of one size."""
    moved = (before.plane != after.plane).any(axis=1)
    return np.flatnonzero(moved | (before.labels != after.labels))


@lru_cache(maxsize=32)  # a drag changes none of it
def resampled(pool: Pool, n: int, with_complexity: bool) -> Resampled:
    functions, samples = pool.functions, pool.draw(pool.trials(n), n, "sample")
    gaps = functions.sup(pool.truth - pool.means(samples))
    count = int(np.clip(round(_WORK / (FLIPS * n * pool.table.shape[1]), -2), 100, 500))
    # With the same flips for every sample, the estimate itself has the bounded differences.
    signs, some = coins(FLIPS, n, "Rad"), samples[: count * with_complexity]
    with one_thread():  # threads only slow down so many small products
        pairs = [_complexities(functions, pool.table[each], signs) for each in some]
    rad, r_hat = np.reshape(pairs, (-1, 2)).T
    return Resampled(n, functions.spread(pool.corner), gaps, rad, r_hat)


def _complexities(functions: FunctionClass, table: Floats, signs: Floats) -> tuple[float, float]:
    """Rad and R̂. Each flip counts along with its opposite."""
    sums = signs.astype(table.dtype) @ table
    up, down = functions.sup(sums) / len(table), functions.sup(-sums) / len(table)
    return float(np.mean(up + down) / 2), float(2 * np.maximum(up, down).mean())


def _member_of(functions: FunctionClass, solution: Solution) -> Member | None:
    w = solution.w
    is_line = w is not None and len(w) == solution.X.shape[1] and bool(w.any())
    return functions.nearest(w, solution.b) if w is not None and is_line else None


def _corridor(pool: Pool, before: Dataset, now: Dataset) -> Corridor:
    functions, n, moved = pool.functions, len(now), changed_points(before, now)
    assert len(moved) <= 1
    corner = np.abs(np.vstack([pool.corner, before.plane, now.plane])).max(axis=0)
    gaps = pool.truth - mean_row(functions, before)
    tried = np.union1d(evenly(n, MOST_MOVED), moved)
    elsewhere = functions.table(_all_over(pool.points).joined(now.only(moved))) / np.float64(n)
    without = gaps + functions.table(before.only(tried)) / np.float64(n)
    after = np.array([functions.sup(each - elsewhere) for each in without])
    centre = float(functions.sup(gaps))
    return Corridor(
        centre,
        functions.spread(corner) / n,
        tried,
        np.minimum(after.min(axis=1), centre),
        np.maximum(after.max(axis=1), centre),
        int(moved[0]) if len(moved) else None,
    )


def _all_over(points: Dataset) -> Dataset:
    """A lattice over the points' box, with each label at each place."""
    ticks = np.linspace(points.plane.min(axis=0), points.plane.max(axis=0), _PLACES_ACROSS)
    places = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, 2)
    return Dataset.of(places, 0).joined(Dataset.of(places, 1))
