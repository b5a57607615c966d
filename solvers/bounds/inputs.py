"""What the bounds need to know about a fit, all measured in the fitted space."""

import math
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Literal

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.model import Task
from marginlab.solvers.multiclass import Fitted, Multiclass, single
from marginlab.solvers.solution import Solution

Setting = Task | Literal["multiclass"]  # "classify" is for two classes


class Variant(Enum):
    """A way in which a fit departs from the plain theory. Each bound lists those that it covers."""

    ONE_CLASS = "a one-class fit, whose errors are false alarms"
    POINT_WEIGHTS = "points that have weights of their own"
    BALANCED = "balanced class weights, which depend on the sample"
    CLASS_WEIGHTS = "class weights"


ANY_WEIGHTS = frozenset({Variant.POINT_WEIGHTS, Variant.BALANCED, Variant.CLASS_WEIGHTS})


@dataclass(frozen=True, eq=False)
class BoundInputs:
    fit: Fitted
    settings: BoundSettings
    diagonal: Floats  # k(x, x) at each point, (n,)
    feature_squares: Floats | None  # the mean square of each explicit feature, (d,)
    sample_radius: float  # the sample's largest √k(x, x)
    default_radius: float  # R unless one is stated: the largest in the sample or the population
    default_target_bound: float  # likewise R_y, for |y|
    feature_limit: float  # and R∞, for a feature
    corners: Floats | None = None  # of the box of the population's inputs, (2, d)
    test_y: Floats = field(default_factory=lambda: np.empty(0))
    test_values: Floats = field(default_factory=lambda: np.empty(0))  # f at the test points
    growth: float = 1.0  # pretend that there are this many times the points, spread alike
    class_count: int = 0  # where it is known: with any class that the sample lacks

    @cached_property
    def solution(self) -> Solution:
        """For the bounds on one real function."""
        return single(self.fit)

    @property
    def setting(self) -> Setting:
        return "multiclass" if isinstance(self.fit, Multiclass) else self.fit.model.task

    @property
    def n(self) -> int:
        return round(len(self.y) * self.growth)

    @cached_property
    def variants(self) -> tuple[Variant, ...]:
        fit, given = self.fit, self.fit.point_weights
        has_classes = uses_labels(fit.model) and not fit.method.hard
        of_classes = fit.model.class_weights if has_classes else ()
        applies = {
            Variant.ONE_CLASS: not fit.method.labelled,
            Variant.POINT_WEIGHTS: given is not None and not fit.method.hard and (given != 1).any(),
            Variant.BALANCED: of_classes == "balanced",  # even where the classes happen to be equal
            Variant.CLASS_WEIGHTS: of_classes != "balanced" and any(v != 1 for v in of_classes),
        }
        return tuple(variant for variant in Variant if applies[variant])

    @property
    def radius(self) -> float:
        """R."""
        stated = None if self.solution.space.kernel.local else self.settings.radius
        return stated or self.default_radius

    @property
    def target_bound(self) -> float:
        """R_y."""
        return self.settings.target_bound or self.default_target_bound

    @property
    def vacuous_from(self) -> float:
        """The error that needs no fit: 1, or the MSE of always predicting 0."""
        with np.errstate(over="ignore"):
            return float(np.mean(self.y**2)) if self.solution.model.task == "regress" else 1.0

    @property
    def y(self) -> Floats:
        return self.fit.y

    @property
    def values(self) -> Floats:
        return self.solution.values

    @property
    def offset(self) -> bool:
        return self.solution.model.offset

    @property
    def b(self) -> float:
        return self.solution.fitted_b


def gather(
    solution: Fitted,
    settings: BoundSettings,
    corners: Floats | None = None,
    target_limit: float = 0.0,
) -> BoundInputs:
    """For a fit on at least one point.

    `corners` span the box of the population's inputs, and `target_limit` is its largest |y|.
    Points moved out of the box widen it.
    """
    space = solution.space
    with np.errstate(all="ignore"):
        diagonal, features = space.diagonal(solution.X), space.features(solution.X)
        in_sample = radius = math.sqrt(diagonal.max())
        feature_limit = 0.0 if features is None else float(np.abs(features).max())
        squares = None if features is None else np.square(features).mean(axis=0)
        if corners is not None and not solution.model.standardize:
            farthest = np.abs(corners).max(axis=0, keepdims=True)
            radius = max(radius, math.sqrt(space.diagonal(farthest)[0]))
            if (largest := space.features(farthest)) is not None:
                feature_limit = max(feature_limit, float(largest.max()))
    target = max(target_limit, float(np.abs(solution.y).max()))
    return BoundInputs(
        solution, settings, diagonal, squares, in_sample, radius, target, feature_limit, corners
    )
