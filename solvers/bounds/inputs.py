"""What the bounds need to know about a fit, all measured in the fitted space."""

import math
from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.model import Task
from marginlab.solvers.solution import Solution

LEAST_GAP = 1e-12  # of the objective: a smaller duality gap is not believed


@dataclass(frozen=True, eq=False)
class BoundInputs:
    solution: Solution
    settings: BoundSettings
    diagonal: Floats  # k(x, x) at each point
    columns: Floats | None  # the mean square of each explicit feature
    reach: float  # the sample's largest √k(x, x)
    natural_radius: float  # the largest in the sample or in the population's box
    natural_target: float  # likewise for |y|
    feature_limit: float  # and for a feature: R∞
    test_errors: int = 0
    test_size: int = 0
    growth: float = 1.0  # pretend that there are this many times the points, spread alike

    @property
    def n(self) -> int:
        return round(len(self.y) * self.growth)

    @property
    def radius(self) -> float:
        """R."""
        stated = None if self.solution.space.kernel.local else self.settings.radius
        return stated or self.natural_radius

    @property
    def target_bound(self) -> float:
        """R_y."""
        return self.settings.target_bound or self.natural_target

    @property
    def y(self) -> Floats:
        return self.solution.y

    @property
    def values(self) -> Floats:
        return self.solution.values

    @property
    def task(self) -> Task:
        return self.solution.model.task

    @property
    def offset(self) -> bool:
        return self.solution.model.offset

    @property
    def b(self) -> float:
        return self.solution.fitted_b

    @property
    def distance_to_optimum(self) -> float:
        """A limit on how far an SVM's w is from the exact one, by strong convexity."""
        fit = self.solution
        gap = max(fit.absolute_gap or 0.0, LEAST_GAP * fit.objective)
        return math.sqrt(2 * gap / (fit.reg_lambda or 1.0))


def gather(
    solution: Solution,
    settings: BoundSettings,
    corners: Floats | None = None,
    target_limit: float = 0.0,
) -> BoundInputs:
    """The facts of a fit on at least one point.

    `corners` span the box of the population's inputs, and `target_limit` is its largest |y|.
    Points moved out of the box widen it.
    """
    space = solution.space
    with np.errstate(all="ignore"):
        diagonal, features = space.diagonal(solution.X), space.features(solution.X)
        reach = radius = math.sqrt(diagonal.max())
        feature_limit = 0.0 if features is None else float(np.abs(features).max())
        columns = None if features is None else np.square(features).mean(axis=0)
        if corners is not None and not solution.model.standardize:
            farthest = np.abs(corners).max(axis=0, keepdims=True)
            radius = max(radius, math.sqrt(space.diagonal(farthest)[0]))
            if (largest := space.features(farthest)) is not None:
                feature_limit = max(feature_limit, float(largest.max()))
    target = max(target_limit, float(np.abs(solution.y).max()))
    return BoundInputs(solution, settings, diagonal, columns, reach, radius, target, feature_limit)
