"""The numbers of a fit to three or more classes, and the errors within each class."""

from collections.abc import Iterator

import numpy as np

from marginlab.analysis import Analysis
from marginlab.evaluation import part_name, point_errors
from marginlab.gui.canvas.point_symbols import class_name, listed_classes
from marginlab.gui.formats import number, one_line, percent
from marginlab.gui.state.classes import is_unbalanced
from marginlab.gui.widgets.readout import Reading
from marginlab.regions import MOST_CLASSES
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.multiclass import SOFTMAX, Multiclass
from marginlab.wording import counted


def summary(fit: Multiclass) -> Iterator[Reading]:
    fits = counted(len(fit.parts), "function" if fit.strategy == SOFTMAX else "fit")
    yield Reading("Strategy", f"{fit.strategy}, {fits}", "Choose it above the canvas")
    if fit.support is not None:
        help = "The points that are a support vector of at least one of the fits"
        yield Reading("Support vectors", f"{len(fit.support):,}", help)


def details(analysis: Analysis, fit: Multiclass) -> Iterator[Reading]:
    """Each fit's margin, or only the narrowest of many, and how exact the optimum is."""
    parts = list(fit.parts) if fit.strategy != SOFTMAX else []
    help = "1/‖w‖: from f = 0 to f = ±1, in feature space"
    if len(parts) > MOST_CLASSES:
        parts, help = [max(parts, key=lambda p: p.solution.norm_w)], f"The narrowest. {help}"
    for part in parts:
        name = short(part_name(analysis.document.points, part.positive, part.negative), 28)
        yield Reading(f"Margin, {name}", number(part.solution.margin), help)
    name = "Objective, λ form" if fit.method.parametrisations else "Objective"
    yield Reading(name, number(fit.objective), "The sum over the fits" * bool(parts))
    help = "How far an objective can be above its minimum, as a share of it"
    yield Reading("Duality gap", number(fit.gap, 2), help + ". The worst fit's" * bool(parts))


def weighs_classes(analysis: Analysis) -> bool:
    """Whether the classes' errors are likely to differ, by their sizes or by the user's wish."""
    document, model = analysis.document, analysis.document.model
    may_err = bool(document.provenance or analysis.scores.train_errors)
    is_lopsided = may_err and is_unbalanced(document.points)
    return uses_labels(model) and (bool(model.class_weights) or is_lopsided)


def training_errors(analysis: Analysis) -> Iterator[tuple[int, int, int]]:
    """Each class that has points, with how many of them are misclassified, and how many it has."""
    fit, points = analysis.fit, analysis.document.points
    missed, counts = point_errors(fit, fit.y, fit.values), len(points.classes)
    errors, sizes = (np.bincount(points.labels, each, counts) for each in (missed, None))
    for label in listed_classes(points)[:MOST_CLASSES]:
        if sizes[label]:
            yield label, int(errors[label]), int(sizes[label])


def errors_by_class(analysis: Analysis) -> Iterator[Reading]:
    if isinstance(analysis.fit, Multiclass) or weighs_classes(analysis):
        for label, errors, size in training_errors(analysis):
            name = short(class_name(analysis.document.points, label))
            value = f"{errors:,} of {size:,} ({percent(errors / size)})"
            yield Reading(f"Errors in class {name}", value, "Among its training points")


def short(name: str, most: int = 18) -> str:
    return one_line(name if len(name) <= most else name[: most - 1] + "…")
