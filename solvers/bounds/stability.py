"""The bound from uniform stability: one point moves a regularised fit by at most β = L·R²/λ, so

err ≤ mean ramp(yᵢfᵢ) + 2β + (4nβ + 1)·dev(δ).
"""

import math

from marginlab.solvers.bounds.bound import IID, Bound, BoundValue, beyond_radius, deviation, inexact
from marginlab.solvers.bounds.inputs import BoundInputs, Variant
from marginlab.solvers.bounds.margin import ramp

LIPSCHITZ = {"svm": 1.0, "logistic": 1 / math.log(2)}  # L, for the methods that it is proved for


def stability_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    n, R, L = inputs.n, inputs.radius, LIPSCHITZ[inputs.solution.model.method]
    L *= float(inputs.solution.weights.max())
    reg_lambda = inputs.solution.reg_lambda * inputs.growth
    beta = L * R**2 / reg_lambda
    terms = {
        "empirical": float(ramp(inputs.y * inputs.values).mean()),
        "complexity": 2 * beta,
        "confidence": (4 * n * beta + 1) * deviation(n, delta),
    }
    return BoundValue.of(terms, {"n": n, "δ": delta, "R": R, "λ": reg_lambda, "L": L, "β": beta})


def _why_not(inputs: BoundInputs) -> str | None:
    if inputs.solution.model.method not in LIPSCHITZ:
        return "It covers only the soft-margin SVM and logistic regression, with l2."
    if inputs.offset:
        return "It needs the offset switched off: nothing holds b steady."
    if not inputs.solution.reg_lambda:
        return "It needs λ above 0."
    return inexact(inputs) or beyond_radius(inputs)


STABILITY = Bound(
    name="stability",
    title="Stability",
    uses="how little one point matters",
    task="classify",
    why_not=_why_not,
    compute=stability_bound,
    covers=frozenset({Variant.CLASS_WEIGHTS}),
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
        "Class weights were fixed beforehand too, and the larger one multiplies L.",
    ),
    why="Removing one point changes f by at most β anywhere. A fit that hardly depends on any one "
    "point does about as well on new points as on its own. It says something only when λ grows "
    "faster than √n.",
    fixes_strength=True,
)
