"""The margin bound for the largest of c functions. With probability 1 − δ, for all of them at once,

    err ≤ mean ramp(mᵢ/θ) + 4√(c·tr K′)/(nθ) + κ·dev(δ/J)

where mᵢ = (f_y − maxⱼ≠y fⱼ)/‖W‖ and ‖W‖² = Σ(‖wⱼ‖² + bⱼ²/a²). An offset is the weight of a constant
feature a = R/2, so K′ = K + a². The ramp is √2/θ-Lipschitz in the c values, and Maurer's vector
contraction (2016) costs another √2.
"""

import math
from dataclasses import replace

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds import margin
from marginlab.solvers.bounds.bound import (
    FIXED_KERNEL,
    IID,
    BoundValue,
    beyond_radius,
    deviation,
)
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.multiclass import ONE_VS_ONE, Multiclass


def argmax_margin_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    fit, n, R, settings = _fit(inputs), inputs.n, inputs.radius, inputs.settings
    c, norm, B = len(fit.classes), _norm(inputs), settings.norm_bound or 1.0
    trace = n * (float(inputs.diagonal.mean()) + inputs.offset * (R / 2) ** 2)
    thetas = margin.theta_grid(inputs, R)
    kappa = 1 if fit.space.kernel.local else 2

    m = margins(fit) / (settings.norm_bound or norm)
    empirical = margin.ramp(m / thetas[:, None]).mean(axis=1)
    complexity = 4 * math.sqrt(c * trace) / (n * thetas)
    confidence = kappa * deviation(n, delta / len(thetas))

    j = int(np.argmin(empirical + complexity))
    terms = {"empirical": empirical[j], "complexity": complexity[j], "confidence": confidence}
    symbols = {"n": n, "δ": delta, "c": c, "‖W‖": norm, "B": B, "R": R, "θ": float(thetas[j]) * B}
    return BoundValue.of(terms, symbols | {"tr K′": trace, "J": len(thetas), "κ": kappa})


def margins(fit: Multiclass) -> Floats:
    """f_y − maxⱼ≠y fⱼ at each point."""
    own = fit.y[:, None] == fit.classes
    found: Floats = fit.values[own] - np.where(own, -np.inf, fit.values).max(axis=1)
    return found


def _fit(inputs: BoundInputs) -> Multiclass:
    assert isinstance(inputs.fit, Multiclass)
    return inputs.fit


def _norm(inputs: BoundInputs) -> float:
    a, each = inputs.radius / 2, [part.solution for part in _fit(inputs).parts]
    return math.hypot(*(s.norm_w for s in each), *(s.fitted_b / a for s in each))


def _why_not(inputs: BoundInputs) -> str | None:
    if _fit(inputs).strategy == ONE_VS_ONE:
        return "It is for the largest of several functions, and one-vs-one takes a vote."
    if len(_fit(inputs).classes) < inputs.class_count:
        return "It needs a function for every class, and one class has no points."
    return beyond_radius(inputs) or margin.outside_ball(inputs, _norm(inputs), "‖W‖")


ARGMAX_MARGIN = replace(
    margin.MARGIN_L2,
    task="multiclass",
    uses="each point's lead over the next class, and ‖W‖",
    why_not=_why_not,
    compute=argmax_margin_bound,
    formula=(
        r"\mathrm{err} \le \frac{1}{n} \sum_i \mathrm{ramp}(m_i / \theta)",
        r"+ \frac{4 B \sqrt{c \, \mathrm{tr}\, K'}}{n \theta}",
        r"+ \kappa \sqrt{\frac{\ln (J / \delta)}{2 n}}",
    ),
    assumptions=(
        IID,
        FIXED_KERNEL,
        "The class is that of the largest of c functions. mᵢ is the lead of point i's own.",
        "‖W‖² = Σ(‖wⱼ‖² + bⱼ²/a²) and K′ = K + a², with a = R/2.",
        "B and θ are fixed beforehand. Otherwise W is scaled to norm B = 1, and θ is one of J.",
        "κ is 1 for the rbf and Laplacian kernels, and otherwise 2.",
    ),
    why="As for two classes, the ramp loss is never below the error and has a limited slope. It "
    "now depends on c values at each point, so its complexity is that of c balls of functions "
    "which share one norm, and grows like √c (Maurer).",
)
