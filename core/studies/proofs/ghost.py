"""Symmetrisation. A ghost sample z′ stands in for the population, and coins s swap the pairs:

    E G  ≤  E sup mean(g(z′) − g(z))  =  E sup mean s(g(z′) − g(z))  ≤  2·E Rad  ≤  E R̂

The chain holds for the means, and not in each trial.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from marginlab import populations
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.studies.proofs.classes import FunctionClass
from marginlab.studies.proofs.pool import MOST_POINTS, Pool, coins, pool_of

GAP, GHOST, SWAPPED, SPLIT, ABSOLUTE = range(5)  # the links of the chain


@dataclass(frozen=True, eq=False)
class Twins:
    """The sample and its ghost, after the coins have swapped some of the pairs."""

    functions: FunctionClass
    points: Dataset  # before any swap
    ghosts: Dataset
    signs: Floats  # −1 where a pair is swapped
    true: Floats  # the mean losses along the row of members that holds the largest gap
    sample: Floats
    ghost: Floats
    value: float  # sup of (ghost mean − sample mean)
    links: Floats  # (5, trials), on fresh samples of the same size


def twins(
    document: Document, class_name: str = "", flip: int = 0, progress: Progress = unwatched
) -> Twins:
    """Flip 0 swaps no pair."""
    pool, points = pool_of(document, class_name), document.points
    functions, n = pool.functions, len(points)
    if n > MOST_POINTS:
        raise ValueError(f"There are too many pairs to follow. Lower n to {MOST_POINTS:,} or less.")
    assert document.provenance is not None
    purpose = f"ghost {populations.identity(document.provenance.spec)}"
    ghosts = pool.points.only(pool.draw(1, n, purpose)[0]).named_like(points)
    signs = coins(1, n, f"swap {flip}")[0] if flip else np.ones(n)
    own, other, kept = functions.table(points), functions.table(ghosts), signs[:, None] > 0
    sample = np.where(kept, own, other).mean(axis=0, dtype=np.float64)
    ghost = np.where(kept, other, own).mean(axis=0, dtype=np.float64)
    row = functions.members(ghost - sample).max(axis=1).argmax()
    curves = (functions.members(each)[row] for each in (pool.truth, sample, ghost))
    true, on_sample, on_ghost = curves
    value = float(functions.sup(ghost - sample))
    return Twins(functions, points, ghosts, signs, true, on_sample, on_ghost, value, chain(pool, n))


@lru_cache(maxsize=8)  # a drag changes none of it
def chain(pool: Pool, n: int) -> Floats:
    """Each link's value in each trial, (5, trials). A trial draws z, z′ and s afresh."""
    functions, trials = pool.functions, pool.trials(n)
    z, ghost = pool.draw(trials, n, "sample"), pool.draw(trials, n, "ghost")
    s = coins(trials, n, "chain")
    mean, signed, signed_ghost = pool.means(z), pool.means(z, s), pool.means(ghost, s)
    return np.array(
        [
            functions.sup(pool.truth - mean),
            functions.sup(pool.means(ghost) - mean),
            functions.sup(signed_ghost - signed),
            functions.sup(signed_ghost) + functions.sup(-signed),
            functions.absolute_sup(signed_ghost) + functions.absolute_sup(signed),
        ]
    )
