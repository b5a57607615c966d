"""The compression bound of Campi and Garatti, for an SVM that depends on k of its n points:

err ≤ ε,   the root of   δ·P(Bin(n, ε) > k) = n·ε·P(Bin(n, ε) = k).
"""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from marginlab.solvers.arrays import Indices, Mask
from marginlab.solvers.bounds.bound import (
    IID,
    Bound,
    BoundValue,
    beyond_radius,
    inexact,
    rounded_up,
)
from marginlab.solvers.bounds.inputs import ANY_WEIGHTS, BoundInputs, Variant
from marginlab.solvers.model import Model
from marginlab.solvers.multiclass import Multiclass
from marginlab.solvers.parameters import NU

SVMS = ("svm", "hard-svm", "nu-svm", "one-class")  # the methods that it is proved for
LEAST_GAP = 1e-12  # of the objective: a smaller duality gap is not believed
_TIE = 1e-9  # sums this close are taken as equal, which can only raise k


def compression_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    eta = _eta(inputs)
    in_band = _in_band(inputs, 2 * eta)
    if Variant.BALANCED not in inputs.variants:
        value = _among(in_band, inputs.growth, delta, eta)
        event = f"are false alarms (f below −{rounded_up(2 * eta, 2)}, to allow for rounding)"
        return value if inputs.solution.method.labelled else replace(value, event=event)
    # Given the labels the weights are fixed, and each class is a sample of its own. The error is
    # a mixture of the two classes' errors, and so at most the larger.
    classes = in_band[inputs.y < 0], in_band[inputs.y > 0]
    of_classes = (_among(each, inputs.growth, delta / 2, eta) for each in classes)
    return max(of_classes, key=lambda each: each.value or 0.0)


def union_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    """For three or more classes. A point that is given the wrong class changes some fit's set."""
    counted, parts = np.zeros(len(inputs.y), dtype=bool), _parts(inputs)
    for rows, part in parts:
        counted[rows] |= _in_band(part, 2 * _eta(part))
    return _among(counted, inputs.growth, delta, max(_eta(part) for _, part in parts))


def _parts(inputs: BoundInputs) -> list[tuple[Indices, BoundInputs]]:
    assert isinstance(inputs.fit, Multiclass)
    return [(part.rows, replace(inputs, fit=part.solution)) for part in inputs.fit.parts]


def _among(in_band: Mask, growth: float, delta: float, eta: float) -> BoundValue:
    n, k = round(len(in_band) * growth), round(np.count_nonzero(in_band) * growth)
    terms = {"complexity": k / n, "confidence": risk(k, n, delta) - k / n}
    return BoundValue.of(terms, {"n": n, "δ": delta, "k": k, "η": eta})


def _eta(inputs: BoundInputs) -> float:
    """η = R·√(2·gap): by strong convexity, f is within η of the exact optimum's."""
    fit = inputs.solution
    gap = max(fit.absolute_gap or 0.0, LEAST_GAP * abs(fit.objective))
    if fit.method.fits_margin:  # the objective has ½‖w‖² itself, and the ν-SVM shows f/ρ
        return inputs.radius * math.sqrt(2 * gap) / fit.reg_lambda
    return inputs.radius * math.sqrt(2 * gap / (fit.reg_lambda or 1.0))


def _in_band(inputs: BoundInputs, allowance: float) -> Mask:
    """The k points that are not strictly outside the band for every optimal offset."""
    y, fit = inputs.y, inputs.solution
    if fit.method.fits_margin:
        return _within_margin(inputs, allowance)
    if not inputs.offset:
        return np.asarray(y * inputs.values <= 1 + allowance)
    on_edge = y - inputs.values  # the change of offset that puts a point on its edge of the band
    order, positives = np.argsort(on_edge), float(fit.weights[y > 0].sum())
    levels = positives * (1 - _TIE), positives * (1 + _TIE)
    places = np.searchsorted(np.cumsum(fit.weights[order]), levels)
    lowest, highest = on_edge[order.take(places, mode="clip")]
    reached: Mask = np.where(y > 0, on_edge >= lowest - allowance, on_edge <= highest + allowance)
    return reached


def _within_margin(inputs: BoundInputs, allowance: float) -> Mask:
    """Each class's margin is at most its (⌊q⌋ + 1)-th least y·f, where q is its part of νn."""
    margins, labels = inputs.y * inputs.values, np.unique(inputs.y)
    place = math.floor(inputs.solution.model.value(NU) * len(margins) / len(labels) * (1 + _TIE))
    highest = np.empty(len(margins))
    for label in labels:
        members = inputs.y == label
        highest[members] = np.sort(margins[members]).take(place, mode="clip")
    return np.asarray(margins <= highest + allowance)


@lru_cache(maxsize=4096)
def risk(k: int, n: int, delta: float) -> float:
    """The root ε, by bisection."""
    from scipy.special import betainc

    if k >= n:
        return 1.0
    ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    def is_beyond(error: float) -> bool:
        if error >= 1:
            return True
        exactly = math.exp(ways + k * math.log(error) + (n - k) * math.log1p(-error))
        return delta * float(betainc(k + 1, n - k, error)) > n * error * exactly

    low, high = k / n, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if is_beyond(middle) else (middle, high)
    return high


def leads(model: Model, is_multiclass: bool, has_point_weights: bool) -> bool:
    """Whether to quote it: where it is proved, and for one class, which has no other bound."""
    if model.method == "one-class" or (model.method == "hard-svm" and not is_multiclass):
        return True
    if is_multiclass:
        return model.method in ("svm", "hard-svm") and not (
            has_point_weights or model.class_weights
        )
    is_proved = model.method == "svm" or (model.method == "nu-svm" and not model.class_weights)
    return is_proved and not has_point_weights


def _why_not(inputs: BoundInputs) -> str | None:
    if inputs.solution.model.method not in SVMS:
        return "It counts support vectors, which only the l2 SVMs have."
    if inputs.solution.method.fits_margin and set(inputs.variants) & ANY_WEIGHTS:
        return "It is not proved for the ν-SVM with class weights."
    return inexact(inputs) or beyond_radius(inputs) or _too_uncertain(inputs)


def _why_not_union(inputs: BoundInputs) -> str | None:
    fit = inputs.fit
    if fit.model.method not in ("svm", "hard-svm"):
        return "With three or more classes it is proved for the soft and hard margin only."
    if fit.model.class_weights or fit.point_weights is not None:
        return "With three or more classes it is not proved for weights."
    # Without an offset a whole class can lie outside the band, so an absent one's fits count too.
    if not fit.model.offset and len(np.unique(fit.y)) < inputs.class_count:
        return "With no offset it needs points of every class, and one class has none."
    return next(filter(None, (_why_not(part) for _, part in _parts(inputs))), None)


def _too_uncertain(inputs: BoundInputs) -> str | None:
    """Unless 2η ≤ 1, a point that f gets wrong may lie outside the exact optimum's band."""
    if 2 * (eta := _eta(inputs)) <= 1 or not inputs.solution.method.labelled:
        return None
    return (
        f"Rounding leaves f uncertain by η = {eta:.3g}, and the proof needs 2η ≤ 1. "
        "Scale the points down, or lower C or the kernel's degree."
    )


_COUNTING = (
    "k counts every point on or inside the band, even one whose multiplier is 0.",
    "To allow for rounding, k also counts points with y·f up to 1 + 2η. Large coordinates make "
    "η large, and then k is well above the number of support vectors: scale the points down.",
    "2η ≤ 1, so that every point that the fit gets wrong is in the exact optimum's band.",
)

COMPRESSION = Bound(
    name="compression",
    title="Compression",
    uses="the number of support vectors",
    task="classify",
    why_not=_why_not,
    compute=compression_bound,
    covers=frozenset({Variant.CLASS_WEIGHTS, Variant.BALANCED, Variant.ONE_CLASS}),
    formula=(
        r"\mathrm{err} \le \varepsilon, \mathrm{\ the\ root\ of}",
        r"\delta \, P(\mathrm{Bin}(n, \varepsilon) > k)",
        r"= n \varepsilon \, P(\mathrm{Bin}(n, \varepsilon) = k)",
    ),
    terms={"complexity": "Leave-one-out limit k/n", "confidence": "Confidence"},
    assumptions=(
        IID,
        "The method is an SVM, with the kernel, C or ν, and any class weights fixed beforehand.",
        "With balanced weights each class gets δ/2, and n and k are those of the worse class.",
        *_COUNTING,
    ),
    why="Only k of the n points, the support vectors, decide the fit: the others could be removed "
    "and nothing would change. So those others are much like a test that the fit has passed "
    "(Campi and Garatti). k/n alone is an upper limit on the leave-one-out error, and is not a "
    "confidence bound.",
    fixes_strength=True,
)

UNION_COMPRESSION = replace(
    COMPRESSION,
    task="multiclass",
    why_not=_why_not_union,
    compute=union_bound,
    assumptions=(
        IID,
        "The method is the soft or hard margin, with no weights, and the kernel and C are fixed "
        "beforehand.",
        *_COUNTING,
        "k counts a point once, if any of the two-class fits counts it.",
    ),
    why=f"{COMPRESSION.why} A point that every fit gets right is given its own class, so the "
    "union of the fits' sets serves for them all, and δ is not split.",
)
