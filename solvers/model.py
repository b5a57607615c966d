"""What to fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.parameters import Parameter

Task = Literal["classify", "regress"]


@dataclass(frozen=True)
class Model:
    """Settings that the method or kernel does not use are kept, and have no effect."""

    task: Task = "classify"
    method: str = "svm"
    kernel: str = "linear"
    # The numbers of kernels and losses, such as σ and ε, where they are not at their defaults.
    params: Mapping[str, float] = field(default_factory=dict, hash=False)
    parametrisation: str = "reg_lambda"  # which of PARAMETRISATIONS `strength` holds
    strength: float = 1.0
    offset: bool = True
    standardize: bool = False
    # What multiplies each class's loss, in index order: (negative, positive) for two. () is none.
    class_weights: tuple[float, ...] | Literal["balanced"] = ()
    strategy: str | None = None  # for three or more classes; None is the method's default

    def weights_for(self, labels: Indices, weights: Floats) -> Floats:
        """The points' own weights (n,), each times that of its class. Classes count from 0.

        Balanced weights are n/(c·n_c) over the c classes that are present, whatever the points'
        own weights. A class that `class_weights` does not reach has weight 1.
        """
        if self.task != "classify" or not self.class_weights or not len(labels):
            return weights
        counts = np.bincount(labels)
        if self.class_weights == "balanced":
            return weights * (len(labels) / (np.count_nonzero(counts) * counts[labels]))
        of_classes: Floats = np.append(self.class_weights, np.ones(len(counts)))
        return weights * of_classes[labels]

    def value(self, parameter: Parameter) -> Any:
        """A number of a kernel or loss, or None for one that is left to the points, as σ may be."""
        return self.params.get(parameter.name, parameter.default)

    def with_value(self, parameter: Parameter, value: float | None) -> "Model":
        """None restores the default."""
        params = {name: kept for name, kept in self.params.items() if name != parameter.name}
        if value is not None and value != parameter.default:
            params[parameter.name] = value
        return replace(self, params=params)

    def keywords(self, parameters: tuple[Parameter, ...]) -> dict[str, Any]:
        """The arguments of a kernel or loss that declares these parameters."""
        return {parameter.name: self.value(parameter) for parameter in parameters}
