"""The part of the plane that each of several classes wins, and the borders between them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import scipy
from contourpy import LineType, contour_generator

from marginlab.picture import Lattice, Picture, thinned
from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.functions import Function

Vote = Callable[[Floats], Indices]  # from the functions' values (…, k) to the class that wins
MOST_CLASSES = 10  # that the eye, and the number keys, can tell apart
_FINEST_STEP = 2  # pixels: ten classes can have 45 functions, and borders fall between samples
_HALVINGS = 7


def regions(functions: list[Function], vote: Vote, lattice: Lattice) -> Picture:
    """Its shades are the winning class plus 1, or 0 for no value. Its outline is the borders."""
    xs, ys = replace(lattice, step=max(lattice.step, _FINEST_STEP)).axes()
    values = np.empty((len(functions), len(ys), len(xs)))
    with np.errstate(all="ignore"):
        for layer, function in zip(values, functions, strict=True):
            layer[:] = function.grid(xs, ys)
        values = np.moveaxis(values, 0, -1)
        # Where every kernel value has underflowed to 0, the first class would win by default.
        known = np.isfinite(values.sum(axis=-1)) & values.any(axis=-1)
        winners = np.where(known, vote(values), -1)
        paths = tuple(thinned(path, lattice) for path in borders(values, winners, vote, xs, ys))
    return Picture(lattice, (winners + 1).astype(np.uint8), {0.0: paths})


def borders(
    values: Floats, winners: Indices, vote: Vote, xs: Floats, ys: Floats
) -> Iterator[Floats]:
    """Each border once, as paths (m, 2), from values (rows, columns, k) on a lattice.

    A region's outline runs between the samples that it wins and their neighbours that it does not.
    Votes jump, so there is no level to interpolate: the functions are, and bisection finds the spot
    where the winner changes.
    """
    for label in np.flatnonzero(np.bincount(winners.ravel() + 1)[1:])[:-1]:
        tracer = contour_generator(z=winners == label, line_type=LineType.Separate)
        if not (outlines := cast(list[Floats], tracer.lines(0.5))):
            continue
        halfway = np.vstack(outlines)[:, ::-1].round(1)  # (row, column), between two samples
        low, high = np.floor(halfway).astype(np.intp), np.ceil(halfway).astype(np.intp)
        share = _change(values[*low.T], values[*high.T], lambda f, c=label: vote(f) == c)
        rows, columns = (low + share[:, None] * (high - low)).T
        places = np.column_stack([_between(xs, columns), _between(ys, rows)])
        is_new = np.maximum(winners[*low.T], winners[*high.T]) > label  # the rest is traced already
        ends = np.cumsum([len(each) for each in outlines])[:-1]
        for path, new in zip(np.split(places, ends), np.split(is_new, ends), strict=True):
            yield from _runs(path, new)


def _change(start: Floats, end: Floats, wins: Callable[..., Indices]) -> Floats:
    """How far along each straight way from `start` to `end`, (m, k), `wins` changes."""
    at_start, share = wins(start), np.full(len(start), 0.5)
    for halving in range(2, _HALVINGS + 2):
        is_short = wins(start + share[:, None] * (end - start)) == at_start
        share += np.where(is_short, 1, -1) / 2**halving
    return share


def _between(ticks: Floats, places: Floats) -> Floats:
    return np.asarray(np.interp(places, np.arange(len(ticks)), ticks))


def _runs(path: Floats, wanted: Indices) -> Iterator[Floats]:
    """The stretches of wanted corners, each with one more at either end to close a junction."""
    edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False))
    for first, last in edges.reshape(-1, 2):
        yield path[max(first - 1, 0) : last + 1]


@dataclass(frozen=True, eq=False)
class LogOdds:
    """Of one class under softmax: log p/(1 − p) = f_c − log Σ exp(fⱼ), over the other classes j."""

    own: Function
    others: list[Function]

    def decision(self, Z: Floats) -> Floats:
        rest = scipy.special.logsumexp([each.decision(Z) for each in self.others], axis=0)
        return np.asarray(self.own.decision(Z) - rest)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        rest = np.array([each.grid(xs, ys) for each in self.others])
        largest = rest.max(axis=0)
        return np.asarray(self.own.grid(xs, ys) - largest - np.log(np.exp(rest - largest).sum(0)))
