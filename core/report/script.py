"""A script that makes the same fit through the public interface."""

from typing import Any

from marginlab.analysis import Analysis
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.report.data import model_keywords
from marginlab.solvers.bounds.settings import SETTINGS

_READ = {
    "classify": "{0}[:, :2], {0}[:, 2]",
    "regress": "{0}[:, :1], {0}[:, 1]",
}
_SCORE = {
    "classify": '"{0} errors:", np.count_nonzero(y{1} * fit.decision(X{1}) <= 0)',
    "regress": '"{0} MSE:", np.mean((y{1} - fit.decision(X{1})) ** 2)',
}


def python_script(analysis: Analysis) -> str:
    document = analysis.document
    lines = ["import numpy as np", "", "import marginlab", "", *_names(document)]
    lines += _array("points", "", document.points, document)
    if len(document.test):
        lines += _array("test", "_test", document.test, document)
    lines += [
        f"fit = marginlab.fit(X, y, {_keywords(model_keywords(analysis.solution.model))})",
        'print("status:", fit.status)',
    ]
    if analysis.solution.has_fit:
        lines += _printing(analysis)
    return "\n".join(lines) + "\n"


def _names(document: Document) -> list[str]:
    """As a comment, through repr, so that no name can end the line and become code."""
    shown = dict(zip(("x", "y"), document.points.columns, strict=True))
    if document.model.task == "classify":
        shown |= zip(("-1", "+1"), document.points.classes, strict=True)
    given = [f"{role} is {name!r}" for role, name in shown.items() if name]
    return [f"# {', '.join(given)}"] if given else []


def _array(name: str, suffix: str, points: Dataset, document: Document) -> list[str]:
    task = document.model.task
    rows = points.values.tolist()
    if task == "classify":
        rows = [[*row, int(label)] for row, label in zip(rows, points.signs, strict=True)]
    body = [f"{name} = np.array([", *(f"    {row}," for row in rows), "])"]
    unpacking = f"X{suffix}, y{suffix} = {_READ[task].format(name)}"
    return [*(body if rows else [f"{name} = np.empty((0, 3))"]), unpacking, ""]


def _printing(analysis: Analysis) -> list[str]:
    document = analysis.document
    score = _SCORE[document.model.task]
    lines = ['print("w:", fit.w, "b:", fit.b, "margin:", fit.margin)']
    lines.append(f"print({score.format('training', '')})")
    if len(document.test):
        lines.append(f"print({score.format('test', '_test')})")
    lines.append("")
    if document.provenance:
        lines.append("# These know nothing of the population, so they differ from the window's.")
    test = ", test=(X_test, y_test)" if len(document.test) else ""
    settings = {name: getattr(document.bounds, name) for name in SETTINGS}
    return [
        *lines,
        f"for name, bound in fit.bounds({_keywords(settings)}{test}).items():",
        '    if bound["value"] is not None:',
        '        print(name, "(illustrative):", bound["value"])',
    ]


def _keywords(values: dict[str, Any]) -> str:
    given = {name: value for name, value in values.items() if value is not None}
    plain = {k: float(v) if isinstance(v, float) else v for k, v in given.items()}
    return ", ".join(f"{name}={value!r}".replace("'", '"') for name, value in plain.items())
