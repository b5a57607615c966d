"""What to fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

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
