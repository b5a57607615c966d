"""A script that makes the same fit through the public interface."""

from typing import Any

from marginlab.analysis import Analysis
from marginlab.dataset import SIGNS, Dataset
from marginlab.report.data import fit_keywords
from marginlab.solvers.bounds.settings import SETTINGS
from marginlab.solvers.multiclass import Fitted, Multiclass

_SCORES = {
    "classify": '"{0} errors:", np.count_nonzero(y{1} * fit.decision(X{1}) <= 0)',
    "multiclass": '"{0} errors:", np.count_nonzero(fit.predict(X{1}) != y{1})',
    "one-class": '"{0} outliers:", np.count_nonzero(fit.predict(X{1}) < 0)',
    "regress": '"{0} MSE:", np.mean((y{1} - fit.decision(X{1})) ** 2)',
}


def python_script(analysis: Analysis) -> str:
    document, fit = analysis.document, analysis.fit
    points = document.points
    lines = ["import numpy as np", "", "import marginlab", "", *_names(points, fit)]
    lines += _array("points", "", points, fit)
    if len(document.test):
        lines += _array("test", "_test", document.test, fit)
    arguments = ["X", *["y"] * fit.method.labelled, *["weights=weights"] * points.is_weighted]
    keywords = fit_keywords(points, fit)
    if isinstance(keywords.get("class_weight"), dict):
        labels = range(len(points.classes)) if points.is_multiclass else SIGNS
        by_label = zip(labels, fit.model.class_weights, strict=False)
        keywords["class_weight"] = {label: weight for label, weight in by_label if label in fit.y}
    lines += [
        f"fit = marginlab.fit({', '.join(arguments)}, {_keywords(keywords)})",
        'print("status:", fit.status)',
    ]
    if fit.has_fit:
        lines += _printing(analysis)
    return "\n".join(lines) + "\n"


def _names(points: Dataset, fit: Fitted) -> list[str]:
    """As a comment, through repr, so that no name can end the line and become code."""
    task, up = fit.model.task, points.roles.up
    inputs = points.roles.inputs_for(task)
    is_plane = len(inputs) == (1 if task == "regress" else 2)
    roles = ["x", "y"] if is_plane else [f"X[:, {k}]" for k in range(len(inputs))]
    shown = dict(zip(roles, (points.columns[index] for index in inputs), strict=False))
    if task == "regress":
        shown["y"] = points.label_column if up is None else points.columns[up]
    elif isinstance(fit, Multiclass):
        shown |= {f"class {k}": title for k, title in enumerate(points.class_titles)}
    elif fit.method.labelled:
        shown |= zip(("-1", "+1"), points.classes, strict=True)
    given = [f"{role} is {name!r}" for role, name in shown.items() if name]
    return [f"# {', '.join(given[k : k + 4])}" for k in range(0, len(given), 4)]


def _array(name: str, suffix: str, points: Dataset, fit: Fitted) -> list[str]:
    """A row for each point: its inputs, then its y and its weight where it has them."""
    X, y = points.problem(fit.model.task)
    width = X.shape[1]
    extra: dict[str, list[float]] = {}
    if fit.method.labelled:
        extra[f"y{suffix}"] = (y if fit.model.task == "regress" else y.astype(int)).tolist()
    if points.is_weighted and not suffix:
        extra["weights"] = points.weights.tolist()
    rows = [[*row, *rest] for row, *rest in zip(X.tolist(), *extra.values(), strict=True)]
    body = [f"{name} = np.array([", *(f"    {row}," for row in rows), "])"]
    parts = [f"{name}[:, :{width}]", *(f"{name}[:, {width + k}]" for k in range(len(extra)))]
    unpacking = f"{', '.join([f'X{suffix}', *extra])} = {', '.join(parts)}"
    return [*(body if rows else [f"{name} = np.empty((0, {width + len(extra)}))"]), unpacking, ""]


def _printing(analysis: Analysis) -> list[str]:
    document, fit = analysis.document, analysis.fit
    if isinstance(fit, Multiclass) and len(fit.classes) > 2:
        score = _SCORES["multiclass"]
        lines = [
            "for each in fit.fits:",
            '    print(each["classes"], "w:", each["w"], "b:", each["b"])',
        ]
    else:
        kind = "multiclass" if isinstance(fit, Multiclass) else fit.model.task
        score = _SCORES[kind if fit.method.labelled else "one-class"]
        lines = ['print("w:", fit.w, "b:", fit.b, "margin:", fit.margin)']
    lines.append(f"print({score.format('training', '')})")
    if len(document.test):
        lines.append(f"print({score.format('test', '_test')})")
    lines.append("")
    if document.provenance:
        lines.append("# These know nothing of the population, so they differ from the window's.")
    pair = f", test=(X_test, {'y_test' if fit.method.labelled else None})"
    test = pair if len(document.test) else ""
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
