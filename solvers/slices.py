"""A function of many inputs with all but two held fixed, as a function of those two alone.

Write a point as z = (u, r), where u moves and r is held. A picture then costs what it does in the
plane, however many inputs there are:

    a product kernel     Σ cᵢk(z, xᵢ) = Σ [cᵢk(r, rᵢ)]·k(u, uᵢ)
    monomials            each is a monomial of u, times a number
    (x·z + A)ᴾ           is (uᵢ·u + aᵢ)ᴾ with aᵢ = rᵢ·r + A, a polynomial in u
"""

from dataclasses import dataclass, replace

import numpy as np

from marginlab.solvers import monomials
from marginlab.solvers.arrays import Floats
from marginlab.solvers.functions import ExactMonomialSum, Expansion, Function, MonomialSum
from marginlab.solvers.kernels import Linear, Polynomial
from marginlab.solvers.numerics import sums
from marginlab.solvers.space import Space


@dataclass(frozen=True, eq=False)
class Slice:
    """How the axes of a picture run through the inputs of a function."""

    row: Floats  # (d,): where the inputs are held
    axes: tuple[int | None, ...]  # the input along each axis; None where the function has none

    def inputs_at(self, places: Floats) -> Floats:
        """The whole inputs (m, d) at these places in the picture."""
        Z = np.tile(self.row, (len(places), 1))
        for along, axis in zip(places.T, self.axes, strict=False):
            if axis is not None:
                Z[:, axis] = along
        return Z

    def through(self, function: Function) -> Function:
        """The function of places in the picture."""
        return function if self.axes == tuple(range(len(self.row))) else _Sliced(function, self)


@dataclass(frozen=True, eq=False)
class _Sliced:
    whole: Function
    cut: Slice

    def decision(self, Z: Floats) -> Floats:
        return self.whole.decision(self.cut.inputs_at(Z))

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        (across, up), row, shape = self.cut.axes, self.cut.row, (len(ys), len(xs))
        if across is None or up is None:  # f is constant along that axis
            xs, ys = xs[:1] if across is None else xs, ys[:1] if up is None else ys
        elif planar := _in_plane(self.whole, row, [across, up]):
            return planar.grid(xs, ys)
        values = np.empty((len(ys), len(xs)))
        for block in sums.blocks(len(ys), len(xs) * len(row), 500_000):
            places = np.stack(np.meshgrid(xs, ys[block]), axis=-1).reshape(-1, 2)
            values[block] = self.decision(places).reshape(-1, len(xs))
        return np.broadcast_to(values, shape).copy()


def _in_plane(function: Function, row: Floats, moving: list[int]) -> Function | None:
    """None for a form that has no short cut."""
    held = np.delete(np.arange(len(row)), moving)
    if isinstance(function, ExactMonomialSum):
        function = function.rounded
    if isinstance(function, MonomialSum):
        r = ((function.space.inputs(row) - function.centre) / function.scale)[held]
        powers, degree = monomials.exponents(len(row), function.degree), function.degree
        table = np.zeros((degree + 1, degree + 1))
        terms = function.weights * np.prod(r ** powers[:, held], axis=1)
        np.add.at(table, tuple(powers[:, moving].T), terms)
        weights = table[tuple(monomials.exponents(2, degree).T)]
        centre, scale = function.centre[moving], function.scale[moving]
        return MonomialSum(_narrowed(function.space, moving), centre, scale, degree, weights)
    if not isinstance(function, Expansion):
        return None
    space, c, kernel = function.space, function.coefficients, function.space.kernel
    X, r, plane = space.inputs(function.points), space.inputs(row)[held], _narrowed(space, moving)
    if kernel.local:
        nearness = kernel(r[None], X[:, held])[0] if len(held) else 1.0
        return Expansion(plane, function.points[:, moving], c * nearness, function.offset)
    if isinstance(kernel, Linear):
        weights, d = np.append(function.offset, c @ kernel.phi(X)), len(row)
        explicit = MonomialSum(space, np.zeros(d), np.ones(d), kernel.degree, weights)
        return _in_plane(explicit, row, moving)
    if isinstance(kernel, Polynomial):
        P, a = kernel.degree, X[:, held] @ r + kernel.coef0
        left_over = P - monomials.exponents(2, P).sum(axis=1)
        terms = monomials.evaluate(X[:, moving], P) * a[:, None] ** left_over
        weights = Polynomial(P, coef0=1.0).weights(2) * (c @ terms)  # the multinomial theorem
        weights[0] += function.offset
        return MonomialSum(plane, np.zeros(2), np.ones(2), P, weights)
    return None


def _narrowed(space: Space, columns: list[int]) -> Space:
    return replace(space, centre=space.centre[columns], scale=space.scale[columns])
