"""The bound from uniform stability: one point can move a regularised fit only so far."""

import math

from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.margin import ramp
from marginlab.solvers.bounds.record import (
    IID,
    Bound,
    BoundValue,
    Inapplicable,
    deviation,
    require_optimum,
    stated_radius,
)
from marginlab.solvers.losses import HINGE, LOGISTIC

SLOPES = {HINGE: 1.0, LOGISTIC: 1 / math.log(2)}  # of the losses whose slope has a limit


def _bound(facts: BoundInputs, delta: float) -> BoundValue:
    method = facts.solution.method
    if (slope := SLOPES.get(method.loss)) is None or method.penalty != "l2" or method.hard:
        raise Inapplicable("It covers only the soft-margin SVM and logistic regression, with l2.")
    if facts.offset:
        raise Inapplicable("It needs the offset switched off: nothing holds b steady.")
    if not facts.solution.reg_lambda:
        raise Inapplicable("It needs λ above 0.")
    require_optimum(facts)
    n, radius, strength = facts.n, stated_radius(facts), facts.solution.reg_lambda * facts.growth
    beta = slope * radius**2 / strength
    terms = {
        "empirical": float(ramp(facts.y * facts.values).mean()),
        "complexity": 2 * beta,
        "confidence": (4 * n * beta + 1) * deviation(n, delta),
    }
    inputs = {"n": n, "δ": delta, "R": radius, "λ": strength, "L": slope, "β": beta}
    return BoundValue.of(terms, inputs)


STABILITY = Bound(
    name="stability",
    title="Stability",
    task="classify",
    compute=_bound,
    formula=(
        r"\mathrm{err} \le \frac{1}{n} \sum_i \mathrm{ramp}(y_i f_i) + 2 \beta",
        r"+ (4 n \beta + 1) \sqrt{\frac{\ln (1 / \delta)}{2 n}}",
        r"\beta = L R^2 / \lambda",
    ),
    terms={"empirical": "Ramp loss", "complexity": "Instability", "confidence": "Confidence"},
    assumptions=(
        IID,
        "The kernel and λ > 0 were chosen before the points were seen, and there is no offset.",
        "The loss has slope at most L, and √k(x, x) ≤ R over the whole population.",
    ),
    why="Removing one point changes f by at most β anywhere. A fit that hardly depends on any one "
    "point does about as well on new points as on its own. It says something only when λ grows "
    "faster than √n.",
    fixes_strength=True,
)
