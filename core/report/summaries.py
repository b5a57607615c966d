"""How well a fit does on its training points and on its test points."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from marginlab import evaluation
from marginlab.analysis import Analysis
from marginlab.dataset import Dataset
from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.multiclass import Fitted, Multiclass
from marginlab.studies.outcomes import precision_and_recall
from marginlab.wording import printable

MOST_CLASSES = 30  # whose counts are printed


@dataclass(frozen=True, eq=False)
class Summary:
    """Every point counts once, whatever its weight. What does not apply is None."""

    confusion: Indices | None = None
    auc: float | None = None
    r2: float | None = None


def summaries(analysis: Analysis) -> tuple[Summary, Summary]:
    """Of the training points, and of the test points."""
    document, fit = analysis.document, analysis.fit
    if not fit.has_fit:
        return Summary(), Summary()
    training = _summary(fit, document.points, fit.values)
    return training, _summary(fit, document.test, analysis.scores.test_values)


def confusion_text(confusion: Indices, names: Sequence[str]) -> str:
    """A row for each true class. With too many for a page, only their precision and recall."""
    titles = [printable(name, 16) for name in names]
    shown = len(names) if len(names) <= MOST_CLASSES else 0
    rows = [["true \\ predicted" if shown else "class", *titles[:shown], "precision", "recall"]]
    for title, counts, *shares in zip(
        titles, confusion.tolist(), *precision_and_recall(confusion), strict=True
    ):
        rates = ("-" if np.isnan(share) else f"{share:.1%}" for share in shares)
        rows.append([title, *(f"{count:,}" for count in counts[:shown]), *rates])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([title.ljust(first), *map(str.rjust, cells, widths)]) for title, *cells in rows
    )


def _summary(fit: Fitted, points: Dataset, values: Floats) -> Summary:
    if not len(points) or not fit.method.labelled:
        return Summary()
    y = points.problem(fit.model.task)[1]
    if fit.model.task == "regress":
        return Summary(r2=evaluation.r_squared(y, values))
    predictions = evaluation.predicted(fit, values)
    counts = evaluation.confusion(points.labels, predictions, len(points.classes))
    return Summary(counts, None if isinstance(fit, Multiclass) else evaluation.auc(y, values))
