"""Logistic regression: min λ·R(w) + Σ log₂(1 + exp(−yᵢf(xᵢ))), with R = ½‖w‖² or ‖w‖₁.

The chance of the label +1 is 1/(1 + exp(−f)). In base 2 the loss lies above the 0-1 loss.
scikit-learn's C stands beside the natural logarithm, so C = 1/(λ ln 2).

It is smooth, so Newton's method applies. With pᵢ the chance of the wrong label, each step is a
ridge or a lasso in which point i has the weight pᵢ(1 − pᵢ)/ln 2. At λ = 0 there is no optimum if
the classes can be separated.
"""

from marginlab.solvers.engines import newton
from marginlab.solvers.losses import Logistic
from marginlab.solvers.parameters import REG_C, REG_LAMBDA
from marginlab.solvers.problem import Method

LOGISTIC_REGRESSION = Method(
    "logistic",
    "Logistic regression",
    "Fits the probability of each class",
    Logistic,
    "l2",
    (REG_LAMBDA, REG_C),
    allows_zero=True,
    solve=newton.solve,
)
L1_LOGISTIC = Method(
    "l1-logistic",
    "l1 logistic regression",
    "Logistic regression with a penalty that sets some weights to zero",
    Logistic,
    "l1",
    (REG_LAMBDA, REG_C),
    solve=newton.solve,
)
