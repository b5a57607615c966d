"""Any method on explicit features, in as many digits as the user's own numbers need.

It is the last resort, for a far point or for high powers far from the origin. Every objective here
is ½u'Hu − g'u plus hinges, or for a smooth loss a sequence of them, and with digits to spare the
plain active-set method solves that. Only the linear algebra needs those digits: a loss is taken in
float64, at values of f that are right to their last bit.
"""

import math
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.engines.hinges import Hinges
from marginlab.solvers.engines.line_search import derivatives
from marginlab.solvers.kernels import Series
from marginlab.solvers.losses import SmoothLoss
from marginlab.solvers.numerics import exact
from marginlab.solvers.numerics.exact import Decimals, ExactFeatures, decimals, floats
from marginlab.solvers.problem import Exact, NoFit, Problem

_BUDGET = 1.5e7  # multiplications of short numbers: about two seconds
_MAX_NEWTON_STEPS = 200
_SATURATED = 40.0  # a margin y·f at which a loss that falls for ever is lost beside 1


@dataclass(frozen=True, eq=False)
class _Terms:
    """Σ limitsₖ·max(0, targetsₖ − Aₖ·u)."""

    A: Decimals
    targets: Decimals
    limits: Decimals

    def __add__(self, other: "_Terms") -> "_Terms":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return _Terms(*map(np.concatenate, pairs))


class TooCostly(Exception):
    """The problem is too large for this many digits."""


def solve(problem: Problem) -> Exact:
    space, y, kernel = problem.space, problem.y, problem.space.kernel
    assert isinstance(kernel, Series)
    spare = exact.span(y) + exact.span(problem.weights) + exact.span(np.array([problem.reg_lambda]))
    features = ExactFeatures(kernel, problem.X, space.centre, space.scale, problem.offset, spare)
    with features.context():
        engine = _Engine(problem, features)
        if not isinstance(problem.loss, SmoothLoss):
            return engine.with_hinges()
        if problem.loss.unattained and not problem.reg_lambda and engine.can_separate_some():
            raise NoFit("no-optimum", messages.NO_OPTIMUM)
        return engine.with_newton()


class _Engine:
    def __init__(self, problem: Problem, features: ExactFeatures) -> None:
        self._problem, self._features, self._spent = problem, features, 0.0
        n, d = len(problem.y), len(features.used)
        rounds = 15 if problem.loss.unattained else 1  # about how many of Newton's
        steps = 1 if problem.loss.smooth and problem.penalty != "l1" else 4 * d  # of the active set
        self._spend(0, ahead=rounds * n * d * (d + 4) + (rounds + steps) * d**3)
        features.build()
        self._phi, self._zero = features.phi, decimals(np.zeros(d))
        # A ridge this small changes nothing that matters, and picks the w of least norm.
        self._tiny = Decimal(10) ** (-3 * features.decades)
        self._nudge = Decimal(10) ** (-features.decades - 10)
        self._l2 = (
            Decimal(problem.reg_lambda * (problem.penalty == "l2")) or self._tiny
        ) * features.metric
        # λ|u| = λu + 2λ·max(0, −u)
        self._l1 = Decimal(problem.reg_lambda * (problem.penalty == "l1")) * features.metric
        rows = decimals(np.eye(d))[self._l1 > 0]
        self._l1_terms = _Terms(rows, self._zero[: len(rows)], 2 * self._l1[self._l1 > 0])

    def with_hinges(self) -> Exact:
        problem, y = self._problem, self._problem.y
        kinks, (lowest, highest) = problem.loss.kinks(y), problem.loss.dual_limits(y)
        slopes, targets = np.append(highest, lowest), np.append(kinks[0], kinks[-1])
        used = np.flatnonzero(slopes)
        hinges = Hinges(slopes[used], targets[used], used % len(y))
        limit = 1 / self._tiny if problem.hard else Decimal(1)
        u, multipliers = self._minimise(None, self._zero, self._terms(hinges, limit), self._zero)
        if problem.hard and (multipliers == limit).any():
            raise NoFit("not-separable", messages.not_separable(problem.space))
        if problem.offset and not problem.hard:
            u[0] += Decimal(hinges.central_shift(floats(self._phi @ u), floats(multipliers), 0.0))
        return self._found(u, self._per_point(hinges, multipliers))

    def with_newton(self) -> Exact:
        problem, y, u = self._problem, self._problem.y, self._zero
        for _ in range(_MAX_NEWTON_STEPS):
            f = self._phi @ u
            slopes, curvature = derivatives(problem, floats(f))
            objective = self._objective(u, f)
            # Newton's method would take hundreds of steps to let go of a far point whose loss is
            # already nothing. Such a point only has to stay on its side.
            level = _SATURATED + max(-math.log(objective / problem.weights.max() or 1.0), 0.0)
            is_idle = (y * floats(f) > level) & problem.loss.unattained
            idle = Hinges(y[is_idle], y[is_idle] * (level - 2), np.flatnonzero(is_idle))
            slopes_, curvature_ = decimals(slopes * ~is_idle), decimals(curvature * ~is_idle)
            self._spend(self._phi.size * (len(u) + 4))
            H = self._phi.T @ (curvature_[:, None] * self._phi)
            linear = (slopes_ + curvature_ * f) @ self._phi
            aim, multipliers = self._minimise(H, linear, self._terms(idle, Decimal(1)), u)
            change = self._phi @ aim - f
            dual = slopes_ - curvature_ * change + self._per_point(idle, multipliers)
            # Each point's dual value is then safely near its loss's slope, or both are negligible.
            lowest, highest = problem.loss.dual_limits(y)
            is_feasible = bool(((dual >= decimals(lowest)) & (dual <= decimals(highest))).all())
            gap = problem.loss.fenchel_gap(y, floats(f + change), floats(dual)).sum()
            if is_feasible and gap <= 1e-14 * self._objective(aim, f + change) + 1e-300:
                return self._found(aim, dual)
            if not (length := self._search(u, aim - u, f, change, objective)):
                break
            u = u + length * (aim - u)
        return self._found(aim, dual)

    def can_separate_some(self) -> bool:
        """Whether some direction raises some margins and lowers none: a linear program."""
        y, every = self._problem.y, np.arange(len(self._problem.y))
        reach_one = self._terms(Hinges(y, y, every), Decimal(1))
        stay_right = self._terms(Hinges(y, 0 * y, every), 1 / self._nudge)
        u = self._minimise(None, self._zero, reach_one + stay_right, self._zero)[0]
        return bool((y * floats(self._phi @ u)).max() > 0.5)

    def _objective(self, u: Decimals, f: Decimals) -> float:
        penalty = self._l2 @ (u * u) / 2 + self._l1 @ np.abs(u)
        return float(penalty) + float(self._problem.loss(self._problem.y, floats(f)).sum())

    def _search(
        self, u: Decimals, step: Decimals, f: Decimals, change: Decimals, start: float
    ) -> Decimal:
        def at(length: Decimal) -> float:
            self._spend(2 * len(f))
            return self._objective(u + length * step, f + length * change)

        length = Decimal(1)
        while not (reached := at(length)) <= start * (1 + 1e-14):
            if (length := length / 4) < 1e-30:
                return Decimal(0)
        while length >= 1 and (further := at(2 * length)) < reached:
            length, reached = 2 * length, further
        return length

    def _terms(self, hinges: Hinges, limit: Decimal) -> _Terms:
        slopes = decimals(hinges.slopes)
        A, targets = self._phi[hinges.rows] * slopes[:, None], slopes * decimals(hinges.targets)
        return _Terms(A, targets, np.full(len(A), limit, dtype=object))

    def _per_point(self, hinges: Hinges, multipliers: Decimals) -> Decimals:
        dual = decimals(np.zeros(len(self._phi)))
        np.add.at(dual, hinges.rows, decimals(hinges.slopes) * multipliers)
        return dual

    def _found(self, u: Decimals, dual: Decimals) -> Exact:
        first = self._features.first
        if np.abs(self._phi[:, first:] @ u[first:]).max() < self._nudge:  # only the ridge's doing
            u = np.append(u[:first], self._zero[first:])
        return Exact(self._problem, self._features, u, dual)

    def _spend(self, work: float, ahead: float = 0.0) -> None:
        """Counted, not timed, so that the answer is the same on every machine."""
        price = 1 + (self._features.digits / 120) ** 2
        self._spent += work * price
        self._problem.progress(min(self._spent / _BUDGET, 1.0))
        if self._spent + ahead * price > _BUDGET:
            raise TooCostly

    def _minimise(
        self, H: Decimals | None, linear: Decimals, own: _Terms, u: Decimals
    ) -> tuple[Decimals, Decimals]:
        """min ½u'Hu − linear'u + terms + λ·R(w), from u. Also gives the terms' multipliers."""
        d, count = len(u), len(own.A)
        H = decimals(np.zeros((d, d))) if H is None else H
        H[np.diag_indices(d)] += self._l2
        H[0, 0] = H[0, 0] or self._tiny
        # The targets are moved apart a little, so that ties cannot make the steps go in circles.
        nudges = self._nudge * decimals(np.modf(np.arange(1.0, count + 1) ** 2 * 0.618033988749)[0])
        terms = replace(own, targets=own.targets - nudges) + self._l1_terms
        A, limits, shortfall = terms.A, terms.limits, terms.targets - terms.A @ u
        multipliers = limits * (shortfall > 0)
        active: list[int] = []
        descent = linear - self._l1 + multipliers @ A  # minus the gradient, but for Hu

        def put(k: int, multiplier: Decimal) -> None:
            descent[:] += (multiplier - multipliers[k]) * A[k]
            multipliers[k] = multiplier

        def face(misses: Decimals) -> tuple[Decimals, Decimals]:
            """The step to the minimum that keeps the active set, and that set's multipliers."""
            self._spend(A.size + 4 * len(A) + (d + len(active)) ** 3 / 3)
            corner = decimals(np.zeros((len(active), len(active))))
            kkt = np.block([[H, -A[active].T], [A[active], corner]])
            found = exact.solve(kkt, np.append(descent - H @ u, misses))
            return found[:d], found[d:]

        while True:
            step, wanted = face(self._zero[: len(active)])
            if len(active) < d:
                rates, curvature = A @ step, step @ H @ step
                closing = np.where(multipliers > 0, rates > 0, rates < 0)
                closing &= np.abs(shortfall) < np.abs(rates)
                closing[active] = False
                times = {k: shortfall[k] / rates[k] for k in np.flatnonzero(closing).tolist()}
                length, gained, stop = Decimal(1), Decimal(0), None
                for k in sorted(times, key=times.__getitem__):  # the slope jumps at each kink
                    if times[k] >= length:
                        break
                    gained += limits[k] * abs(rates[k])
                    if (length := 1 - gained / curvature) <= times[k]:
                        length, stop = times[k], k
                        break
                    put(k, limits[k] - multipliers[k])
                u, shortfall = u + length * step, shortfall - length * rates
                if stop is not None:
                    put(stop, Decimal(0))
                    active.append(stop)
                if times:
                    continue
            beyond = np.maximum(-wanted, wanted - limits[active])
            if not (beyond > 0).any():
                break
            released = active.pop(worst := int(beyond.argmax()))
            put(released, limits[released] * int(wanted[worst] > 0))
        step, _ = face(np.append(nudges, self._l1_terms.targets)[active])
        multipliers[active], u = wanted, u + step
        u[[self._features.first + k - count for k in active if k >= count]] = Decimal(0)
        return u, multipliers[:count]
