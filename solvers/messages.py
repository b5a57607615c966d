"""What a fit says about itself, in sentences for a student."""

import numpy as np

from marginlab.solvers.kernels import FEATURES, Series
from marginlab.solvers.objective import Objective
from marginlab.solvers.solution import Solution
from marginlab.solvers.space import Space

_FAR, _DISTANT = 1e3, 1e2  # in spreads: of a point from the median, and of the median from 0

OPTIMAL = "The fit is optimal."
NO_POINTS = "There are no points to fit, so add some."
ONE_CLASS = "All the points are in one class, so add at least one point of the other class."
NO_LABELS = "This needs labels, which the one-class SVM ignores. Choose another method."
CONFLICT = (
    "Two points on the same spot have different labels, which no boundary can separate, "
    "so move one of them or use the soft-margin SVM."
)
NO_OPTIMUM = (
    "With λ = 0 there is no best fit, because this model can separate the classes, wholly or in "
    "part, and the loss then keeps falling as ‖w‖ grows, so set λ above 0."
)
UNDECIDED = (
    "64-bit arithmetic cannot tell whether this model separates the two classes, so try the "
    "soft-margin SVM or a lower degree."
)
UNDECIDED_OPTIMUM = (
    "With λ = 0 and this many features there may be no best fit, and that cannot be settled, so "
    "set λ above 0."
)
CONSTRAINT_MISSED = (
    "This fit is approximate, because 64-bit arithmetic cannot find the λ at which ‖w‖² equals "
    "c: try a smaller c."
)
OVERFLOW = (
    "The numbers in this problem are too large or too small for 64-bit arithmetic, so "
    "standardise the points or choose less extreme settings."
)
NU_NEEDS_OFFSET = "The ν-SVM needs the offset b, so switch it on or use the soft-margin SVM."
ONE_CLASS_NEEDS_OFFSET = "The one-class SVM needs the offset, which is its −ρ, so switch it on."
ALL_OUTLIERS = "With ν = 1 every point may be an outlier and nothing fixes ρ, so set ν below 1."
MARGIN_LOST = (
    "At this ν the margin ρ is 0, or too thin for 64-bit arithmetic, so there is no boundary: "
    "try a larger ν or a narrower kernel."
)
TOO_MANY_FEATURES = (
    "There are too many features to hold in memory for this many points, so choose a lower "
    "degree or use fewer points."
)


def not_separable(space: Space) -> str:
    model = space.model
    if space.kernel.explicit and model.value(FEATURES) == 1:
        boundary = "straight boundary" if model.offset else "straight boundary through the origin"
        richer = "another kernel"
    else:
        boundary, richer = "boundary of this degree", "a higher degree"
    return (
        f"No {boundary} separates the two classes, so there is no hard margin: try the "
        f"soft-margin SVM or {richer}."
    )


def nu_too_large(nu: float, highest: float) -> str:
    return (
        f"ν = {nu:g} is infeasible: each class must supply half of the νn support vectors, so set "
        f"ν below {highest:.3g}, which is twice the smaller class's share."
    )


def nu_too_small(least: float, highest: float) -> str:
    advice = f"a larger ν, above {least:.3g}, or " if least < highest * (1 - 1e-6) else ""
    return (
        "The classes overlap so much that the optimum is w = 0 and ρ = 0, which is no classifier: "
        f"try {advice}another kernel."
    )


def origin_inside(least: float) -> str:
    advice = f" or a larger ν, above {least:.3g}" if least < 0.95 else ""
    return (
        "The one-class SVM parts the points from the origin, which here lies among them, so the "
        f"optimum is w = 0 and ρ = 0: try the rbf kernel{advice}."
    )


def too_large(n: int, space: Space) -> str:
    kernel = "a larger σ" if space.kernel.local else "a lower degree"
    return (
        f"This kernel on {n:,} points needs a matrix too large to hold in memory, so try "
        f"{kernel}, a larger λ or fewer points."
    )


def inexact(
    space: Space, method: Objective, reg_lambda: float, gap: float | None, has_fit: bool = True
) -> str:
    changes = []
    if method.hard:
        changes.append("the soft-margin SVM")
    elif method.fits_margin:
        changes.append("a larger ν")
    elif method.parametrisations:
        changes.append("a larger λ" if reg_lambda else "λ above 0")
    else:
        changes.append("ridge with a small λ")
    if not isinstance(space.kernel, Series):
        changes.append("a smaller σ")
    elif space.kernel.degree > 1:
        changes.append("a lower degree")
    if isinstance(space.kernel, Series) and not space.model.standardize:
        changes.append("standardising the points")
    advice = " or ".join(filter(None, [", ".join(changes[:-1]), changes[-1]]))
    if not has_fit:
        verdict = "No fit could be computed"
    elif gap is not None and gap > 0.01:
        verdict = "This fit cannot be confirmed, and may be far from the best"
    else:
        verdict = "This fit is approximate" + (f" (its relative gap is {gap:.1e})" if gap else "")
    return (
        f"{verdict}, because the problem needs more digits than 64-bit arithmetic has: "
        f"try {advice}."
    )


def why_w_is_zero(solution: Solution) -> str:
    """Nothing, unless the optimum is a constant, which looks like a fit that has failed."""
    if solution.status != "optimal":
        return ""
    dust = 1e-9 * np.abs(solution.y).max()
    if np.ptp(solution.values) > dust:
        return ""
    if solution.norm_w * np.sqrt(solution.space.diagonal(solution.X).max()) > dust:
        return ""
    classifies = solution.model.task == "classify"
    if solution.method.penalty == "l1":
        cause = "No feature lowers the loss by as much as its weight would cost: try a smaller λ"
        cause += " or a higher degree."
    elif classifies:
        cause = (
            "No boundary of this kind lowers the loss, as when one class surrounds or outnumbers "
            "the other: try another kernel, a higher degree or class weights."
        )
    elif not np.ptp(solution.y):
        cause = "All the points have the same y."
    elif solution.method.has_support and solution.loss_term <= dust:
        cause = "A flat tube holds every point: try a smaller ε."
    else:
        cause = "No slope lowers the loss: try another kernel or a higher degree."
    result = "there is no boundary and no margin" if classifies else "the curve is flat"
    return f"The optimum is w = 0, so f is the constant b, and {result}. {cause}"


def to_blame(solution: Solution) -> str:
    """A sentence that names the point or column that has cost the digits, if one has."""
    columns = {f"column {place + 1}": each for place, each in enumerate(solution.X.T)}
    if solution.model.task == "regress":
        columns["the target"] = solution.y
    far, distant = (_FAR, ""), (_DISTANT, "")
    for name, values in columns.items():
        middle = np.sort(values)[(len(values) - 1) // 2]
        distances = np.abs(values / 2 - middle / 2)
        if not distances.any():
            continue
        point, others = int(distances.argmax()), np.sort(distances[distances > 0])
        spread = float(others[(len(others) - 1) // 2])
        outlier = f"point {point + 1}, whose {values[point]:g} in {name} is far from the rest"
        far = max(far, (float(distances[point]) / spread, outlier))
        offset = f"{name}, whose values lie near {middle:g}, far from 0 beside their spread"
        if isinstance(solution.space.kernel, Series):
            distant = max(distant, (abs(float(middle)) / spread, offset))
    return f"The likely cause is {cause}." if (cause := far[1] or distant[1]) else ""
