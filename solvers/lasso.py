"""The lasso: min Σ (yᵢ − f(xᵢ))² + λ‖w‖₁.

At the optimum 2Φⱼ'(y − f) = λ·sign(wⱼ) where wⱼ ≠ 0, and |2Φⱼ'(y − f)| ≤ λ where wⱼ = 0. The loss
is its own quadratic model, so one proximal Newton step solves it (engines/l1.py), and a second
takes out the rounding.
"""

from marginlab.solvers.engines import newton
from marginlab.solvers.losses import Squared
from marginlab.solvers.parameters import REG_LAMBDA
from marginlab.solvers.problem import Method

LASSO = Method(
    "lasso",
    "Lasso",
    "Least squares with a penalty that sets some weights to zero",
    Squared,
    "l1",
    (REG_LAMBDA,),
    tasks=("regress", "classify"),
    solve=newton.solve,
)
