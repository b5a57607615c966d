"""A sum of hinges on explicit features, by an active-set method on the primal.

The active points are held exactly on the margin. Each step minimises the objective along a line
that keeps them there, past any number of other points; then one whose multiplier is out of range
is let go. It works on the features and not on their Gram matrix, so no digits are lost to squaring.
With an l1 penalty it is the simplex method with long steps.
"""

import math

import numpy as np
import scipy

from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.engines import huber_start
from marginlab.solvers.engines.hinges import Active, Hinges
from marginlab.solvers.numerics import linalg
from marginlab.solvers.numerics.basis import ROUNDING
from marginlab.solvers.problem import Candidate, Primal, Problem

# Margins are first moved apart by this much, so that ties cannot make the steps go in circles.
_NUDGES = (1e-8, 0.0)


def solve(problem: Problem, hinges: Hinges, start: Candidate | None = None) -> Primal:
    """Minimise λ·R(w) + Σ vᵢ·hinges. For a hard problem, R(w) alone, from a start with no loss."""
    hinges = hinges.weighted(problem.weights)
    if not isinstance(start, Primal):
        start = earlier(problem)
        is_long_way = not start.hint and len(problem.y) > 100 and len(start.z) > 6
        if is_long_way and problem.penalty == "l2":
            basis, few = start.features, len(start.z) + 16
            l2_diagonal = problem.reg_lambda * basis.costs**2
            z = huber_start.minimise(basis.F, hinges, l2_diagonal, few, problem.progress)[0]
            start = Primal(problem, basis, z)
    search, basis = _ActiveSet(problem, hinges, start), start.features
    scatter = np.modf(np.arange(1.0, len(hinges.rows) + 1) ** 2 * 0.6180339887498949)[0]
    scatter *= np.abs(hinges.slopes)
    for nudge in _NUDGES:
        search.descend(
            hinges.slopes * hinges.targets - nudge * hinges.size(problem.offset) * scatter
        )
    z, shares, is_active = search.z, search.shares(), np.zeros(len(scatter))
    if problem.offset and not problem.hard:
        z[0] += hinges.central_shift(basis.F @ z, shares, ROUNDING * float(np.abs(z).sum()))
    is_active[search.active] = 1.0
    hint = Active(hinges.per_point(hinges.slopes * is_active))
    return Primal(problem, basis, z, hinges.per_point(hinges.slopes * shares), hint=hint)


def earlier(problem: Problem) -> Primal:
    """The earlier fit with its active points, or else zero."""
    basis, start = problem.features, problem.start
    assert basis is not None
    if start is None or (z := start.z(basis)) is None:
        return Primal(problem, basis, np.zeros(len(basis.costs)))
    was = start.fit.hint
    slopes = start.carried(was.slopes) * start.kept if isinstance(was, Active) else np.zeros(0)
    return Primal(problem, basis, z, hint=Active(slopes) if slopes.any() else None)


class _ActiveSet:
    """Hinge k is max(0, targetsₖ − Aₖ·z)."""

    def __init__(self, problem: Problem, hinges: Hinges, start: Primal) -> None:
        basis, z, slopes = start.features, start.z, hinges.slopes[:, None]
        self._count, self._progress, self._hard = len(slopes), problem.progress, problem.hard
        self._A = hinges.at_rows(basis.F) * slopes
        self._sizes = hinges.at_rows(basis.sizes) * np.abs(slopes)
        self._sum_rounding = basis.sum_rounding / 4
        self._l1_weights = problem.reg_lambda * basis.costs * basis.is_l1
        self._l2_diagonal = problem.reg_lambda * basis.costs**2 * (not basis.is_l1)
        self._metric = np.ones(len(z))
        if self._l2_diagonal.any():
            self._metric = np.sqrt(self._l2_diagonal)
            self._metric[: basis.first] = 1e-10 * self._metric[basis.first :].min(initial=1.0)
        self.z = z.copy()
        self._signs = np.sign(z)
        self._moving = (z != 0) | (self._l1_weights == 0)  # the weights that are not held at zero
        self.active: list[int] = []
        if isinstance(start.hint, Active):
            was_active = hinges.at_rows(start.hint.slopes) * hinges.slopes > 0
            self.active = self._independent(np.flatnonzero(was_active))
        self._violated = np.zeros(self._count, dtype=bool)  # the points inside the margin
        self._shortfall = np.zeros(self._count)
        self._shares = np.zeros(len(self.active))  # the multipliers of the active points, over C
        self._allowed = np.zeros(len(z))

    def shares(self) -> Floats:
        """Each hinge's multiplier, over its limit."""
        shares = np.clip(self._shares, 0.0, math.inf if self._hard else 1.0)
        sizes = self._sizes[self.active]
        shares[(shares[:, None] * sizes <= self._allowed).all(axis=1)] = 0.0
        if not self._hard:
            shares[(np.abs(1.0 - shares)[:, None] * sizes <= self._allowed).all(axis=1)] = 1.0
        every = self._violated.astype(np.float64)
        every[self.active] = shares
        return every

    def _independent(self, points: Indices) -> list[int]:
        rows = self._A[points][:, self._moving]
        if not rows.size:
            return []
        triangle, order = scipy.linalg.lapack.dgeqp3(rows.T)[:2]
        sizes = np.abs(triangle.diagonal())
        return [int(i) for i in points[order[: np.count_nonzero(sizes > 1e-11 * sizes[0])] - 1]]

    def descend(self, targets: Floats) -> None:
        self._settle(targets)
        refused: set[int] = set()
        released, refinements = None, 0
        for count in range(300 + 100 * min(self._A.shape)):
            self._progress(count / (count + 10 * len(self.z)))
            direction, slope, leftover = self._face()
            if direction is None or refinements > 1:
                if (released := self._release(leftover, refused)) is None:
                    break
                refinements = 0
                continue
            stop, is_free_run = self._advance(direction, slope)
            refinements = refinements + 1 if is_free_run else 0
            if released is not None and stop == released:  # only rounding had set it free
                refused.add(released)
            elif not is_free_run:
                refused.clear()
            released = None
        self._settle(targets)
        self._face()

    def _settle(self, targets: Floats) -> None:
        """Put the active points exactly on their margins, and see which side each other is on."""
        if self.active:
            face = _Face(self._A[self.active], self._moving, self._metric)
            for _ in range(2):
                self.z[face.basic] += face.solve(targets[self.active] - face.rows @ self.z)
        self._shortfall = targets - self._A @ self.z
        if not self._hard:
            clear = np.abs(self._shortfall) > 0.5 * ROUNDING * (self._sizes @ np.abs(self.z))
            self._violated[clear] = self._shortfall[clear] > 0
            self._violated[self.active] = False
        clear = np.abs(self.z) > ROUNDING * np.abs(self.z).max()
        self._signs[clear] = np.sign(self.z[clear])
        self.z[(self.z * self._signs < 0) & (self._l1_weights > 0)] = 0.0

    def _face(self) -> tuple[Floats | None, float, Floats]:
        """The best direction that keeps the active set, its slope, and the gradient left."""
        shares = self._violated.astype(np.float64)
        own = self._l2_diagonal * self.z + self._l1_weights * self._signs * self._moving
        gradient = own - shares @ self._A
        face = _Face(self._A[self.active], self._moving, self._metric)
        self._shares = face.multipliers(gradient)
        shares[self.active] = np.abs(self._shares)
        self._allowed = self._sum_rounding * (shares @ self._sizes + np.abs(own))
        leftover = gradient - self._shares @ face.rows
        reduced = leftover[face.others]
        if not len(reduced):
            return None, 0.0, leftover
        follow = face.solve(face.rows[:, face.others])
        doubt = self._allowed[face.others] + self._allowed[face.basic] @ np.abs(follow)
        reduced[np.abs(reduced) <= doubt] = 0.0
        if not reduced.any():
            return None, 0.0, leftover
        units = self._metric[face.others]
        scaled = follow * self._metric[face.basic, None] / units
        factor = linalg.cholesky(linalg.add_to_diagonal(scaled.T @ scaled, 1.0))
        free = -(reduced / units if factor is None else linalg.solve(factor, reduced / units))
        free = free / np.abs(free).max() / units
        direction = np.zeros(len(self.z))
        direction[face.others], direction[face.basic] = free, -follow @ free
        size = float(np.abs(direction).max())
        return direction / size, float(reduced @ free) / size, leftover

    def _release(self, leftover: Floats, refused: set[int]) -> int | None:
        """Let go of the point or zero weight whose multiplier is furthest out of range.

        Weight j is numbered n + j.
        """
        n, shares = self._count, self._shares
        beyond = -shares if self._hard else np.maximum(-shares, shares - 1.0)
        beyond[(beyond[:, None] * self._sizes[self.active] <= self._allowed).all(axis=1)] = 0.0
        if np.count_nonzero(beyond > 0) > 2 and len(self.z) > 12:
            beyond /= self._edge_lengths()
        held = np.flatnonzero(~self._moving)
        violation = np.append(beyond, (np.abs(leftover) - self._l1_weights - self._allowed)[held])
        names = [*self.active, *(n + held).tolist()]
        for place in np.argsort(-violation)[: np.count_nonzero(violation > 0)].tolist():
            if (name := names[place]) in refused:
                continue
            if name < n:
                self._violated[self.active.pop(place)] = shares[place] > 0
            else:
                self._moving[name - n], self._signs[name - n] = True, -np.sign(leftover[name - n])
            return int(name)
        return None

    def _edge_lengths(self) -> Floats:
        """How far the margins of the nearest points move when each active one moves by 1."""
        face = _Face(self._A[self.active], self._moving, self._metric)
        count = min(self._count, 4 * len(self.z))
        near = np.argpartition(np.abs(self._shortfall), count - 1)[:count]
        moves = face.solve(self._A[near][:, face.basic].T, transposed=1)
        lengths: Floats = np.sqrt(1.0 + np.square(moves).mean(axis=1))
        return lengths

    def _advance(self, direction: Floats, slope: float) -> tuple[int | None, bool]:
        """Go to the minimum along a direction. Gives the kink it ends on, and if it met none."""
        n, rates = self._count, self._A @ direction
        closing = np.where(self._violated, rates, -rates)
        # The active points' rates show the rounding, within which their copies must not enter.
        noise = 4 * float(np.abs(rates[self.active]).max(initial=0.0))
        points = np.flatnonzero(closing > noise + 1e-12 * (self._sizes @ np.abs(direction)))
        names, times, jumps = points, self._shortfall[points] / rates[points], closing[points]
        if self._hard:
            jumps = np.full(len(points), math.inf)
        weights = np.flatnonzero((direction * self._signs < -1e-14) & (self._l1_weights > 0))
        if len(weights):
            names = np.append(names, n + weights)
            times = np.append(times, -self.z[weights] / direction[weights])
            jumps = np.append(jumps, 2 * self._l1_weights[weights] * np.abs(direction[weights]))
        curvature = float(self._l2_diagonal @ np.square(direction))
        length, passed, stop = _line_minimum(slope, curvature, np.maximum(times, 0.0), jumps)
        self.z += length * direction
        self._shortfall -= length * rates
        crossed = names[passed]
        self._violated[crossed[crossed < n]] ^= True
        self._signs[crossed[crossed >= n] - n] *= -1
        if stop is None:
            return None, not len(passed)
        if (name := int(names[stop])) < n:
            self.active.append(name)
            self._violated[name], self._shortfall[name] = False, 0.0
        else:
            self._moving[name - n], self.z[name - n] = False, 0.0
        return name, False


class _Face:
    """The active points' equations, solved for the weights that are cheapest to move."""

    def __init__(self, rows: Floats, moving: np.ndarray, metric: Floats) -> None:
        self.rows, count = rows, len(rows)
        columns = np.flatnonzero(moving)
        if count > len(columns):
            raise np.linalg.LinAlgError("more points are on the margin than there are weights")
        if 0 < count < len(columns):
            columns = columns[linalg.pivots(rows[:, columns] / metric[columns])]
        self.basic, self.others = columns[:count], columns[count:]
        self._square = rows[:, self.basic]
        if count:
            self._lu, self._swaps, singular = scipy.linalg.lapack.dgetrf(self._square)
            if singular:
                raise np.linalg.LinAlgError("the points on the margin are dependent")

    def solve(self, right: Floats, transposed: int = 0) -> Floats:
        if not len(self.rows):
            return right
        return np.asarray(
            scipy.linalg.lapack.dgetrs(self._lu, self._swaps, right, trans=transposed)[0]
        )

    def multipliers(self, gradient: Floats) -> Floats:
        wanted = gradient[self.basic]
        shares = self.solve(wanted, 1)
        return shares + self.solve(wanted - shares @ self._square, 1)


def _line_minimum(
    slope: float, curvature: float, times: Floats, jumps: Floats
) -> tuple[float, Indices, int | None]:
    """Minimise a convex function whose slope jumps up at the given times.

    Gives the minimiser, the kinks passed on the way, and the kink that it lies on, if any.
    """
    count = 128
    while True:
        order = np.argpartition(times, count)[:count] if 4 * count < len(times) else None
        order = np.argsort(times) if order is None else order[np.argsort(times[order])]
        gained = np.cumsum(jumps[order])
        place = int(np.searchsorted(gained + curvature * times[order], -slope * (1 - 1e-13)))
        if place < len(order) or len(order) == len(times):
            break
        count *= 16
    if not curvature and place == len(order):  # the last kink ends the descent, to rounding
        place -= 1
        if place < 0:
            return 0.0, order, None
    remaining = -slope - (gained[place - 1] if place else 0.0)
    if place == len(order) or curvature * times[order[place]] > remaining:
        return remaining / curvature, order[:place], None
    return float(times[order[place]]), order[:place], int(order[place])
