"""The forms of a fitted function. They evaluate in blocks, so memory stays bounded."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from marginlab.solvers import monomials
from marginlab.solvers.arrays import Floats
from marginlab.solvers.numerics import sums
from marginlab.solvers.numerics.exact import Decimals, ExactFeatures, as_typed, floats
from marginlab.solvers.space import Space


class Function(Protocol):
    """A function of points in the user's units."""

    def decision(self, Z: Floats) -> Floats:
        """The value at each row of Z."""

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """The values on a lattice in the plane, of shape (len(ys), len(xs))."""


@dataclass(frozen=True, eq=False)
class MonomialSum:
    """Weights on the monomials of (input − centre)/scale, which keep their digits anywhere."""

    space: Space
    centre: Floats
    scale: Floats
    degree: int
    weights: Floats

    def decision(self, Z: Floats) -> Floats:
        values = np.empty(len(Z))
        for block in sums.blocks(len(Z), len(self.weights)):
            local = (self.space.inputs(Z[block]) - self.centre) / self.scale
            values[block] = monomials.evaluate(local, self.degree) @ self.weights
        return values

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        table = np.zeros((self.degree + 1, self.degree + 1))
        of_x, of_y = monomials.exponents(2, self.degree).T
        table[of_y, of_x] = self.weights
        across, up = (
            monomials.evaluate((ticks[:, None] - centre) / scale, self.degree)
            for ticks, centre, scale in zip(
                _ticks(self.space, xs, ys), self.centre, self.scale, strict=True
            )
        )
        return np.asarray(up @ table @ across.T)


@dataclass(frozen=True, eq=False)
class ExactMonomialSum:
    """Weights in many digits, which are used wherever their rounded form would cancel."""

    rounded: MonomialSum
    features: ExactFeatures
    u: Decimals

    @staticmethod
    def of(space: Space, features: ExactFeatures, u: Decimals, X: Floats) -> "ExactMonomialSum":
        """The rounded form is taken about the median of X, in the user's units."""
        centre = np.sort(X, axis=0)[(len(X) - 1) // 2]
        scale = np.median(np.abs(X - centre), axis=0)
        scale[scale == 0] = 1.0
        as_given = Space.of(X, replace(space.model, standardize=False))
        weights = features.about(u, centre, scale)
        rounded = MonomialSum(as_given, centre, scale, features.degree, weights)
        return ExactMonomialSum(rounded, features.without_points(), u)

    def decision(self, Z: Floats) -> Floats:
        form, values = self.rounded, self.rounded.decision(Z)
        terms = replace(form, centre=0 * form.centre, weights=np.abs(form.weights))
        cancels = np.flatnonzero(terms.decision(np.abs(Z - form.centre)) > 1e5 * np.abs(values))
        with self.features.context():
            values[cancels] = floats(self.features.at(as_typed(Z[cancels])) @ self.u)
        return values

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.rounded.grid(xs, ys)


@dataclass(frozen=True, eq=False)
class Expansion:
    """Σ cᵢk(·, xᵢ) + b."""

    space: Space
    points: Floats
    coefficients: Floats
    offset: float

    def decision(self, Z: Floats) -> Floats:
        inputs = self.space.inputs
        return (
            sums.at(self.space.kernel, inputs(self.points), self.coefficients, inputs(Z))
            + self.offset
        )

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        space = self.space
        surface = sums.on_lattice(
            space.kernel, space.inputs(self.points), self.coefficients, *_ticks(space, xs, ys)
        )
        surface += self.offset
        return surface


@dataclass(frozen=True, eq=False)
class Stretched:
    """factor·g + shift."""

    g: Function
    factor: float
    shift: float

    def decision(self, Z: Floats) -> Floats:
        return self.factor * self.g.decision(Z) + self.shift

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.factor * self.g.grid(xs, ys) + self.shift


def _ticks(space: Space, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    return (xs - space.centre[0]) / space.scale[0], (ys - space.centre[1]) / space.scale[1]
