"""What to fit."""

from dataclasses import dataclass
from typing import Literal

Task = Literal["classify", "regress"]


@dataclass(frozen=True)
class Model:
    """Settings that the method or kernel does not use are kept, and have no effect."""

    task: Task = "classify"
    method: str = "svm"
    kernel: str = "linear"
    sigma: float | None = None  # None: a sixth of the longer side of the points' bounding box
    degree: int = 3
    coef0: float = 1.0
    features: int = 1
    parametrisation: str = "reg_lambda"  # which of parameters.SPELLINGS `strength` holds
    strength: float = 1.0
    offset: bool = True
    standardize: bool = False
