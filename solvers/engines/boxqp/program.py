"""The quadratic program, and an iterate that keeps Kc up to date as it moves."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from marginlab.solvers.arrays import EPS, Floats, Indices, Mask
from marginlab.solvers.engines.hinges import Hinges
from marginlab.solvers.numerics.gram import FeatureGram, KernelGram


class Sum(NamedTuple):
    """The constraint Σc = total over some of the variables. Its multiplier is their offset b."""

    total: float
    members: Indices | slice = slice(None)


class BoxQP:
    """min ½c'Kc − linear'c   subject to   lower ≤ c ≤ upper   and some sums of c.

    If there are sums, each variable is in exactly one. `rows` gives each variable's point in K,
    where a point has more than one. Each box has 0 at one end, which makes this the dual of
    min ½‖w‖² + limit·Σ hinges + Σ total·b.
    """

    def __init__(
        self,
        gram: FeatureGram | KernelGram,
        linear: Floats,
        lower: Floats,
        upper: Floats,
        sums: tuple[Sum, ...],
        rows: Indices | None = None,
    ) -> None:
        self.gram, self.linear, self.sums = gram, linear, sums
        self.lower, self.upper = lower, upper
        self.rows = np.arange(len(linear)) if rows is None else rows
        self.membership = np.zeros((len(sums), len(linear)))  # a row of 0s and 1s for each sum
        for row, each in zip(self.membership, sums, strict=True):
            row[each.members] = 1.0
        self.totals = np.array([each.total for each in sums])
        self.is_tilted = any(each.total for each in sums)  # the totals, not `linear`, keep c from 0
        ends = lower + upper
        self.widths = np.abs(ends)
        self.limit = float(self.widths.max())  # C, times the largest weight
        slopes = np.sign(ends) if math.isinf(self.limit) else ends / self.limit
        self.hinges = Hinges(slopes, linear, self.rows)
        self.size = self.hinges.size(offset=bool(sums))  # of the values of f, unless it is tilted
        self.largest_target = float(np.abs(linear).max())

    def even(self) -> Floats:
        """The c that meets the sums with the same share of every box in each."""
        ends = self.lower + self.upper
        return np.asarray((self.totals / (self.membership @ ends)) @ self.membership * ends)


class Iterate(ABC):
    """The c that the working set improves, in place, with its Kc and b."""

    Kc: Floats  # one for each row of K

    def __init__(self, qp: BoxQP, c: Floats) -> None:
        self.qp, self.c = qp, c
        self.b = [0.0] * len(qp.sums)  # their multipliers

    @property
    @abstractmethod
    def rounding(self) -> float:
        """How far rounding may have moved Kc."""

    @abstractmethod
    def _add(self, rows: Indices, change: Floats) -> None:
        """Bring Kc up to date after the c of these rows has changed by so much."""

    @property
    def residual(self) -> Floats:
        """Minus the gradient, linear − Kc. For the SVM it is y − f + b."""
        return self.qp.linear - self.qp.hinges.at_rows(self.Kc)

    @property
    def surpluses(self) -> list[float]:
        """Σc − total, for each sum."""
        return [float(self.c[members].sum()) - total for total, members in self.qp.sums]

    @property
    def rho(self) -> float:
        """−Σ total·b over Σ|total|: how high the sums of a tilted program hold Kc."""
        return -float(self.qp.totals @ self.b / np.abs(self.qp.totals).sum())

    @property
    def size(self) -> float:
        """Of the values of f, which sets the scale of every tolerance."""
        return max(abs(self.rho), self.rounding, 1e-200) if self.qp.is_tilted else self.qp.size

    def move(self, which: Indices, to: Floats) -> None:
        """Set c[which]."""
        change = to - self.c[which]
        self.c[which] = to
        moved = change.nonzero()[0]
        self._add(self.qp.rows[which[moved]], change[moved])

    def restore_sums(self) -> None:
        """After points have come or gone, move the variables that it costs least to move."""
        for place, surplus in enumerate(self.surpluses):
            if surplus and abs(surplus) > 1e-9 * np.abs(self.c).max():
                self._shed(surplus, self.qp.membership[place] > 0)

    def _shed(self, surplus: float, members: Mask) -> None:
        ends = self.qp.lower if surplus > 0 else self.qp.upper
        movable = np.flatnonzero((self.c != ends) & members)
        movable = movable[np.argsort(surplus * self.residual[movable])]
        c, ends = self.c[movable], ends[movable]
        room = np.minimum(np.abs(c - ends), 2 * abs(surplus))
        moves = np.clip(abs(surplus) - (np.cumsum(room) - room), 0.0, room)
        moves[moves < 1e-12 * room] = 0.0
        is_spent = moves > (1 - 1e-12) * np.abs(c - ends)
        self.move(movable, np.where(is_spent, ends, c - np.sign(surplus) * moves))


class FeatureIterate(Iterate):
    """K = ΦΦ'. w is carried along too: summed afresh from c it would lose digits."""

    def __init__(self, qp: BoxQP, gram: FeatureGram, c: Floats) -> None:
        super().__init__(qp, c)
        self.gram, self.w = gram, qp.hinges.per_point(c) @ gram.phi
        self.Kc = gram.phi @ self.w

    @property
    def rounding(self) -> float:
        return 4 * EPS * math.sqrt(self.gram.largest * (self.w @ self.w))

    def _add(self, rows: Indices, change: Floats) -> None:
        self.w += change @ self.gram.phi[rows]
        self.Kc = self.gram.phi @ self.w


class KernelIterate(Iterate):
    """Kc is patched as c changes, and summed afresh before the patches' rounding can matter."""

    def __init__(
        self, qp: BoxQP, gram: KernelGram, c: Floats, patched: tuple[Floats, float] | None = None
    ) -> None:
        super().__init__(qp, c)
        self.gram = gram
        self.Kc, self.patched_by = patched or (self._fresh(), 0.0)  # Σ|Δc| since it was fresh

    @property
    def rounding(self) -> float:
        return EPS * self.gram.largest * float(np.abs(self.c).sum())

    def _add(self, rows: Indices, change: Floats) -> None:
        # Adding to the sums rounds them too, however small the change.
        self.patched_by += float(np.abs(change).sum() + np.abs(self.Kc).max() / self.gram.largest)
        if self.patched_by > 3 * np.abs(self.c).sum():
            self.Kc, self.patched_by = self._fresh(), 0.0
            return
        if len(self.c) > len(self.Kc):  # two variables may share a row
            rows, place = np.unique(rows, return_inverse=True)
            change = np.bincount(place, change).astype(np.float64)
        self.Kc += self.gram.times(rows, change)

    def _fresh(self) -> Floats:
        c = self.qp.hinges.per_point(self.c)
        used = np.flatnonzero(c)
        return self.gram.times(used, c[used])
