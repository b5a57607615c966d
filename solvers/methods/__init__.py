"""The table of methods. Each minimises λ·R(w) + Σ loss."""

from dataclasses import dataclass, replace
from typing import Literal

from marginlab.solvers.losses import HINGE, LOGISTIC, SQUARED, Loss
from marginlab.solvers.model import Task
from marginlab.solvers.parameters import CONSTRAINT, REG_GAMMA, REG_LAMBDA, C, Parameter

_PENALTIES = {"l2": r"\frac{1}{2}\|w\|^2", "l1": r"\|w\|_1"}


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    help: str
    loss: Loss
    penalty: Literal["l2", "l1"] | None
    parametrisations: tuple[Parameter, ...] = ()  # of its strength; none if it has no strength
    tasks: tuple[Task, ...] = ("classify",)  # the default first
    allows_zero: bool = False  # λ = 0
    has_support: bool = False
    averages_loss: bool = False  # γ stands beside the mean loss, not the sum
    hard: bool = False  # no loss is allowed at all

    @property
    def default_task(self) -> Task:
        return self.tasks[0]

    @property
    def takes_kernels(self) -> bool:
        return self.penalty != "l1"

    def formula(self, parametrisation: str = REG_LAMBDA.name) -> str:
        """The objective in LaTeX. A spelling that the method lacks gives the λ form."""
        total = rf"\sum_i {self.loss.formula}"
        if self.penalty is None:
            return total
        penalty = _PENALTIES[self.penalty]
        if self.hard:
            return rf"{penalty} \quad \text{{subject to}} \quad y_i f(x_i) \geq 1"
        mean = r"\frac{1}{n}" if self.averages_loss else ""
        forms = {
            REG_GAMMA: rf"\gamma \|w\|^2 + {mean}{total}",
            C: rf"{penalty} + C {total}",
            CONSTRAINT: rf"{total} \quad \text{{subject to}} \quad \|w\|^2 \leq c",
        }
        for parameter in self.parametrisations:
            if parameter.name == parametrisation and parameter in forms:
                return forms[parameter]
        return rf"\lambda \cdot {penalty} + {total}"


SVM = Method(
    "svm",
    "SVM",
    "The widest band between the classes, with a price on each point inside it",
    HINGE,
    "l2",
    (REG_LAMBDA, REG_GAMMA, C),
    has_support=True,
    averages_loss=True,
)
HARD_SVM = Method(
    "hard-svm",
    "Hard-margin SVM",
    "The widest band between the classes with no point inside it",
    HINGE,
    "l2",
    has_support=True,
    hard=True,
)
L1_SVM = Method(
    "l1-svm",
    "l1 SVM",
    "The SVM's loss with a penalty that sets some weights to zero",
    HINGE,
    "l1",
    (REG_LAMBDA, C),
)
FISHER = Method(
    "fisher",
    "Fisher discriminant",
    "Ridge regression on the labels −1 and +1",
    replace(SQUARED, formula=r"(1 - y_i f(x_i))^2"),
    "l2",
    (REG_LAMBDA, REG_GAMMA),
    allows_zero=True,
)
LOGISTIC_REGRESSION = Method(
    "logistic",
    "Logistic regression",
    "Fits the probability of each class",
    LOGISTIC,
    "l2",
    (REG_LAMBDA,),
    allows_zero=True,
)
L1_LOGISTIC = Method(
    "l1-logistic",
    "l1 logistic regression",
    "Logistic regression with a penalty that sets some weights to zero",
    LOGISTIC,
    "l1",
    (REG_LAMBDA,),
)
LEAST_SQUARES = Method(
    "least-squares",
    "Least squares",
    "The smallest sum of squared errors, with no penalty",
    SQUARED,
    None,
    tasks=("regress", "classify"),
)
RIDGE = Method(
    "ridge",
    "Ridge",
    "Least squares with a penalty that keeps the weights small",
    SQUARED,
    "l2",
    (REG_LAMBDA, REG_GAMMA, CONSTRAINT),
    tasks=("regress", "classify"),
    allows_zero=True,
)
LASSO = Method(
    "lasso",
    "Lasso",
    "Least squares with a penalty that sets some weights to zero",
    SQUARED,
    "l1",
    (REG_LAMBDA,),
    tasks=("regress", "classify"),
)

METHODS = {
    method.name: method
    for method in (
        SVM,
        HARD_SVM,
        L1_SVM,
        FISHER,
        LOGISTIC_REGRESSION,
        L1_LOGISTIC,
        LEAST_SQUARES,
        RIDGE,
        LASSO,
    )
}
