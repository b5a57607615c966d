"""Fisher's discriminant: min Σ (1 − yᵢf(xᵢ))² + γ‖w‖², with γ = λ/2.

As y = ±1, (1 − yf)² = (y − f)², so this is ridge on the labels: (Φ'Φ + γI)w = Φ'y. With an offset
Φ is in effect centred. Then Φ'y is a multiple of μ₊ − μ₋, the difference of the class means, and
Φ'Φ is the within-class scatter S_W plus a multiple of (μ₊ − μ₋)(μ₊ − μ₋)'. So

    (S_W + γI)w ∝ μ₊ − μ₋,

which at γ = 0 is Fisher's own direction. With unequal classes the threshold is not LDA's.
"""

from marginlab.solvers import ridge
from marginlab.solvers.losses import Squared
from marginlab.solvers.parameters import REG_GAMMA, REG_LAMBDA
from marginlab.solvers.problem import Method


class SquaredMargin(Squared):
    """The squared loss, as it is written for labels."""

    formula = r"(1 - y_i f(x_i))^2"


FISHER = Method(
    "fisher",
    "Fisher discriminant",
    "Ridge regression on the labels −1 and +1",
    SquaredMargin,
    "l2",
    (REG_LAMBDA, REG_GAMMA),
    allows_zero=True,
    solve=ridge.solve,
)
