"""How a fit does on some points: its predictions, its errors and the usual summaries of them.

`y` is as `Dataset.problem` gives it. `values` are f at the points: (m,), or (m, parts) for three or
more classes. Predicted classes count from 0, as a `Dataset`'s labels do.
"""

import numpy as np

from marginlab.dataset import Dataset
from marginlab.solvers.arrays import Floats, Indices, Progress, unwatched
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.model import Model
from marginlab.solvers.multiclass import Fitted, Multiclass
from marginlab.wording import printable

KERNEL_VALUES_AT_ONCE = 2_000_000
_ALARMS = {"True": "New", "Cross-validated": "Left-out"}


def error_title(kind: str, model: Model) -> str:
    """Of the True, Training, Test or Cross-validated error. With one class it is false alarms."""
    if model.task == "regress":
        return f"{kind} MSE"
    return f"{kind} error" if uses_labels(model) else f"{_ALARMS.get(kind, kind)} points outside"


def values_at(fit: Fitted, X: Floats, progress: Progress = unwatched) -> Floats:
    """f at the rows of X (m, d), in steps short enough to be cancelled."""
    step = max(16, KERNEL_VALUES_AT_ONCE // terms_in(fit))
    values = np.empty((len(X), len(fit.parts)) if isinstance(fit, Multiclass) else len(X))
    for first in range(0, len(X), step):
        progress(first / len(X))
        with np.errstate(over="ignore", invalid="ignore"):
            values[first : first + step] = fit.decision(X[first : first + step])
    return values


def terms_in(fit: Fitted) -> int:
    """About how much work one prediction is."""
    if isinstance(fit, Multiclass):
        return max(1, sum(terms_in(part.solution) for part in fit.parts))
    if fit.w is not None:
        return len(fit.w)
    weights = fit.coefficients
    return max(1, len(fit.y) if weights is None else int(np.count_nonzero(weights)))


def predicted(fit: Fitted, values: Floats) -> Indices:
    """A classifier's classes. Ties go to the first, and for one-class 1 is inside and 0 outside."""
    if isinstance(fit, Multiclass):
        return fit.winners(values)
    return (~fit.errs(np.ones(len(values)), values)).astype(np.intp)


def point_errors(fit: Fitted, y: Floats, values: Floats) -> Floats:
    """What the bounds limit the mean of: 1 for each error, or each squared error."""
    if isinstance(fit, Multiclass):
        return fit.errs(y, values).astype(np.float64)
    with np.errstate(over="ignore"):
        if fit.model.task == "regress":
            return np.square(y - values)
        return fit.errs(y if fit.method.labelled else np.ones(len(y)), values).astype(np.float64)


def confusion(labels: Indices, predictions: Indices, classes: int) -> Indices:
    """Counts, with a row for each true class and a column for each predicted one."""
    counts = np.bincount(labels * classes + predictions, minlength=classes * classes)
    return counts.reshape(classes, classes)


def auc(y: Floats, values: Floats) -> float | None:
    """The area under the ROC curve: the chance that a +1 has a larger f than a −1. Ties count ½."""
    positives, negatives = values[y > 0], np.sort(values[y < 0])
    if not (len(positives) and len(negatives)):
        return None
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(beaten.mean()) / (2 * len(negatives))


def r_squared(y: Floats, values: Floats) -> float | None:
    """1 − Σ(y − f)²/Σ(y − ȳ)², or None where y does not vary."""
    if not len(y) or y.min() == y.max():
        return None
    with np.errstate(all="ignore"):
        share = float(np.square(y - values).sum() / np.square(y - y.mean()).sum())
    return 1.0 - share if np.isfinite(share) else None


def part_name(points: Dataset, positive: int, negative: int | None) -> str:
    """Of one of the functions for three or more classes."""
    titles = list(map(printable, points.class_titles))
    return f"{titles[positive]} against {'the rest' if negative is None else titles[negative]}"


def message_of(points: Dataset, fit: Fitted) -> str:
    """The status in a sentence, after the classes whose fit is to blame."""
    if isinstance(fit, Multiclass) and (part := fit.culprit):
        return f"{part_name(points, part.positive, part.negative)}: {fit.message}"
    return fit.message
