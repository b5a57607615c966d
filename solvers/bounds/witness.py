"""The witness bound. Wherever f errs, a witness g errs or the two disagree, so for the best g

    classifier   err ≤ CP(g's errors on m points, 0.99δ/6) + CP(disagreements on N inputs, 10⁻¹¹δ)
    regression   MSE ≤ ( √U((y − g)² on m points, 0.99δ/2) + √U((f − g)² on N inputs, 10⁻¹¹δ) )²

with the limits CP and U of means.py. The N inputs are fresh, and need no labels. The first term
does not involve f, and the second pays for 10⁸ choices of f, so the model may be tuned at will.

It is too slow for every frame: the table gives a pending value, which `witness_bound` later fills.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.bound import IID, Bound, BoundValue
from marginlab.solvers.bounds.height import height
from marginlab.solvers.bounds.inputs import BoundInputs, Variant
from marginlab.solvers.bounds.means import error_rate_limit, mean_limit
from marginlab.solvers.bounds.witnesses import FEWEST_POINTS, Witness

FOR_WITNESSES, FOR_EACH_CHOICE = 0.99, 1e-11  # shares of δ


def witness_bound(
    inputs: BoundInputs, delta: float, witnesses: Sequence[Witness], f: Floats
) -> BoundValue:
    """`f` holds the fit's values, or its signs or classes, at the first N unlabelled inputs."""
    shares = FOR_WITNESSES * delta / len(witnesses), FOR_EACH_CHOICE * delta
    if inputs.setting != "regress":
        labels = f if inputs.setting == "multiclass" else np.sign(f)
        found = [_on_error(g, labels, *shares) for g in witnesses]
    else:
        H, R_y = height(inputs, f), inputs.default_target_bound
        found = [_on_mse(g, f, H, R_y, *shares) for g in witnesses]
    best = min(found, key=lambda each: each.value or 0.0)
    return replace(best, inputs={"δ": delta, "N": len(f), **best.inputs}, line=inputs.vacuous_from)


def _on_error(g: Witness, f: Floats, own_delta: float, shared_delta: float) -> BoundValue:
    e, m, N = int(g.losses.sum()), len(g.losses), len(f)
    d = int(np.count_nonzero(g.values[:N] != f))
    value = error_rate_limit(e, m, own_delta) + error_rate_limit(d, N, shared_delta)
    terms = {"empirical": e / m, "complexity": d / N, "confidence": value - e / m - d / N}
    return BoundValue.of(terms, {"m": m, "e": e, "d": d})


def _on_mse(
    g: Witness, f: Floats, H: float, R_y: float, own_delta: float, shared_delta: float
) -> BoundValue:
    """By the triangle inequality for the root of a mean square."""
    c, apart = g.height, np.square(f - g.values[: len(f)])
    own = mean_limit(g.losses, (c + R_y) ** 2, own_delta)
    value = (math.sqrt(own) + math.sqrt(mean_limit(apart, (H + c) ** 2, shared_delta))) ** 2
    mse = float(g.losses.mean())
    seen = (math.sqrt(mse) + math.sqrt(apart.mean())) ** 2
    terms = {"empirical": mse, "complexity": seen - mse, "confidence": value - seen}
    return BoundValue.of(terms, {"m": len(g.losses), "c": c, "H": H, "R_y": R_y})


def _why_not(inputs: BoundInputs) -> str | None:
    if inputs.corners is None:
        return "It needs a population, to draw unlabelled inputs from."
    return f"It needs {FEWEST_POINTS} points or more." if inputs.n < FEWEST_POINTS else None


def _pending(inputs: BoundInputs, delta: float) -> BoundValue:
    return BoundValue(reason="It follows in a moment, when the fit rests.", pending=True)


_UNLABELLED = "Besides the n labelled points, it uses N fresh inputs with no labels."
_TUNING = (
    "It holds for every model that the menus and sliders can reach, so tuning cannot spoil it. It "
    "vouches for f, and does not say why f is good."
)

WITNESS = Bound(
    name="witness",
    title="Witness",
    uses="a rival fit, and unlabelled inputs",
    task="classify",
    why_not=_why_not,
    compute=_pending,
    covers=frozenset({Variant.CLASS_WEIGHTS, Variant.BALANCED}),
    formula=(
        r"\mathrm{err}(f) \le \mathrm{err}(g) + P(f \ne g)",
        r"\le \mathrm{CP}(e, m, 0.99 \delta / 6)",
        r"+ \mathrm{CP}(d, N, 10^{-11} \delta)",
    ),
    terms={
        "empirical": "Witness's error",
        "complexity": "Disagreement",
        "confidence": "Confidence",
    },
    assumptions=(
        IID,
        _UNLABELLED,
        "g is the best of six, and makes e errors on the m points outside its part. It disagrees "
        "with f at d of the N inputs. CP is the limit of Clopper and Pearson.",
    ),
    why="A second classifier, the witness g, is fitted to part of the sample and tested on the "
    "rest. Wherever f errs, either g errs or the two disagree, and to count disagreements takes no "
    f"labels. {_TUNING}",
)

_FOR_REGRESSION = replace(
    WITNESS,
    task="regress",
    formula=(
        r"\mathrm{true\ MSE} \le (\sqrt{U_1} + \sqrt{U_2})^2",
        r"U_1 \ge E (y - g)^2, \text{ at } 0.99 \delta / 2",
        r"U_2 \ge E (f - g)^2, \text{ at } 10^{-11} \delta",
    ),
    terms={**WITNESS.terms, "empirical": "Witness's MSE"},
    assumptions=(
        IID,
        _UNLABELLED,
        "Over the whole population, |g| ≤ c, |f| ≤ H and |y| ≤ R_y. U₁ and U₂ are found as in the "
        "held-out bound: U₁ from the m points outside g's part, and U₂ from the N inputs.",
    ),
    why="A second curve, the witness g, is fitted to a quarter of the sample and tested on the "
    "rest. f is no further from y than g is, plus the distance from f to g, and to measure that "
    f"takes no labels. {_TUNING}",
)

OTHER_FORMS = _FOR_REGRESSION, replace(WITNESS, task="multiclass")
