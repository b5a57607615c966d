"""Closed-form limits on the Rademacher complexity Rad = E sup (1/n) Σ sᵢg(zᵢ)."""

import math
from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.inputs import BoundInputs


@dataclass(frozen=True)
class Chain:
    """empirical ≤ trace ≤ worst_case. The first is None until it has been estimated."""

    trace: float
    worst_case: float
    empirical: float | None = None
    standard_error: float = 0.0
    exact: bool = False

    def times(self, factor: float) -> "Chain":
        return Chain(
            factor * self.trace,
            factor * self.worst_case,
            None if self.empirical is None else factor * self.empirical,
            factor * self.standard_error,
            self.exact,
        )


@dataclass(frozen=True)
class SquaredClass:
    """The squared losses of all w with ‖w‖² ≤ c."""

    c: float
    constant: float  # an extra feature that carries the offset, or 0
    radius: float  # R, that feature included
    target_bound: float


def l2_forms(facts: BoundInputs) -> Chain:
    """For the unit l2 ball."""
    root = math.sqrt(facts.n)
    return Chain(math.sqrt(facts.diagonal.mean()) / root, max(facts.radius, facts.reach) / root)


def l1_forms(facts: BoundInputs) -> Chain:
    """For the unit l1 ball, which needs explicit features."""
    assert facts.columns is not None
    corners = 2 * math.log(2 * len(facts.columns))
    trace = math.sqrt(min(corners * facts.columns.max(), facts.columns.sum()) / facts.n)
    return Chain(trace, facts.feature_limit * math.sqrt(corners / facts.n))


def squared_forms(facts: BoundInputs, losses: SquaredClass) -> tuple[Chain, Chain]:
    """Rad, and R̂ = E sup |(2/n) Σ sᵢg(zᵢ)|, which for this class is more than twice Rad."""
    length = np.sqrt(losses.c * (facts.diagonal + losses.constant**2))  # the largest |f(xᵢ)|
    longest, target = math.sqrt(losses.c) * losses.radius, losses.target_bound
    trace = _rms(length**2) + 2 * _rms(facts.y * length)
    worst = longest**2 + 2 * longest * target
    absolute = Chain(trace + _rms(facts.y**2), worst + target**2)
    root = math.sqrt(facts.n)
    return Chain(trace, worst).times(1 / root), absolute.times(2 / root)


def _rms(values: Floats) -> float:
    largest = float(np.abs(values).max()) or 1.0  # keeps the squares from overflowing
    return largest * math.sqrt(np.mean(np.square(values / largest)))
