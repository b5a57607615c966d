"""The results as data: strict JSON, whose keys are public and stay as they are, and a table."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from marginlab.analysis import Analysis
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.evaluation import message_of
from marginlab.files.writing import Cell, distinct, point_columns
from marginlab.populations.floor import floor
from marginlab.report.predictions import (
    Columns,
    class_names,
    predictions,
    value_columns,
)
from marginlab.report.summaries import summaries
from marginlab.solvers.bounds.rademacher import Chain
from marginlab.solvers.fit import METHODS, effective, parameters_of, uses_labels
from marginlab.solvers.losses import Hinge
from marginlab.solvers.model import Model
from marginlab.solvers.multiclass import Fitted, Multiclass
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter
from marginlab.solvers.solution import KIND_NAMES, OUTSIDE, Solution
from marginlab.witnessing import witnessed


def results(analysis: Analysis, chain: Chain | None = None) -> dict[str, Any]:
    """`chain` is the unit l2 ball's with its estimate. Without it only the closed forms appear."""
    analysis = witnessed(analysis)
    status = analysis.guarantee_status
    document, solution, scores = analysis.document, analysis.solution, analysis.scores
    chain, fit, points = chain or analysis.rademacher, analysis.fit, document.points
    (training, test), task = summaries(analysis), document.model.task
    entries = {
        "status": fit.status,
        "message": message_of(points, fit),
        "n": len(document.points),
        "skipped_rows": document.skipped_rows,
        "class_counts": class_counts(document),
        "n_test": len(document.test),
        "model": fit_keywords(points, fit),
        "w": solution.w,
        "b": solution.b,
        "norm_w": solution.norm_w,
        "margin": solution.margin,
        "objective": fit.objective,
        "gap": fit.gap,
        "train_errors": scores.train_errors,
        "test_errors": scores.test_errors,
        "train_mse": scores.train_mse,
        "test_mse": scores.test_mse,
        "leading": analysis.leading,
        "guarantee": status.guarantee,
        "guarantee_reason": status.reason,
        "guaranteed": [
            name
            for name, bound in analysis.bounds.items()
            if bound.value is not None and status.of(name).guarantee
        ],
        "floor": least_error(document),
        "bounds": {name: bound.as_json() for name, bound in analysis.bounds.items()},
        "rademacher": asdict(chain) if chain else None,
        "support": fit.support,
        "values": solution.values if solution.has_fit else None,
        "columns": [points.titles[index] for index in points.roles.inputs_for(task)],
        "classes": class_names(points, fit) if task == "classify" else None,
        "alpha": solution.alphas,
        "slack": solution.losses if solution.has_fit else None,
        "predictions": predictions(points, fit, fit.values) if fit.has_fit else None,
        "train_confusion": training.confusion,
        "test_confusion": test.confusion,
        "train_auc": training.auc,
        "test_auc": test.auc,
        "train_r2": training.r2,
        "test_r2": test.r2,
        "fits": [part.summary(points.class_titles) for part in fit.parts]
        if isinstance(fit, Multiclass)
        else None,
    }
    return {key: _strict(value) for key, value in entries.items()}


def results_json(analysis: Analysis, chain: Chain | None = None, indent: int | None = None) -> str:
    return json.dumps(results(analysis, chain), indent=indent, allow_nan=False)


def least_error(document: Document) -> float | None:
    """The Bayes error or the noise variance of the document's population, if it has one."""
    provenance = document.provenance
    return floor(provenance.spec, document.model.task).error if provenance else None


def class_counts(document: Document) -> list[int] | None:
    if document.model.task == "regress":
        return None
    points = document.points
    if not METHODS[document.model.method].labelled:
        return [0, len(points)]
    return [int(np.count_nonzero(points.labels == label)) for label in range(len(points.classes))]


def _strict(value: Any) -> Any:
    """Plain Python values, with None for any number that is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else None  # adding 0 turns −0 into 0
    return value


def parameter_values(model: Model) -> dict[Parameter, float | None]:
    """Those that have an effect. The strength is in the parametrisation that is held."""
    return {
        each: model.strength if each.name in PARAMETRISATIONS else model.value(each)
        for each in parameters_of(model)
    }


def model_keywords(model: Model) -> dict[str, Any]:
    """The keywords of marginlab.fit that would ask for this model."""
    return {
        "task": model.task,
        "method": model.method,
        "kernel": effective(model).kernel,
        **{parameter.name: value for parameter, value in parameter_values(model).items()},
        "offset": model.offset,
        "standardize": model.standardize,
    }


def fit_keywords(points: Dataset, fit: Fitted) -> dict[str, Any]:
    """Those of its model, with the strategy and the class weights where they have an effect."""
    model, keywords = fit.model, model_keywords(fit.model)
    if isinstance(fit, Multiclass):
        keywords["strategy"] = fit.strategy
    has_classes = uses_labels(model)
    if (weights := model.class_weights) and has_classes and not fit.method.hard:
        names = class_names(points, fit)
        keywords["class_weight"] = (
            weights if isinstance(weights, str) else dict(zip(names, weights, strict=False))
        )
    return keywords


def point_table(analysis: Analysis) -> tuple[list[str], list[Sequence[Cell]]]:
    """A header and rows, for files.save_table. Only the columns that apply are there."""
    header, columns = point_columns(analysis.document)
    points, fit = analysis.document.points, analysis.fit
    more = value_columns(points, fit, fit.values) if fit.has_fit else {}
    if fit.has_fit and (isinstance(fit, Multiclass) or not fit.method.labelled):
        more["prediction"] = predictions(points, fit, fit.values)
    if isinstance(fit, Multiclass) and fit.support is not None:
        is_support = np.isin(np.arange(len(points)), fit.support).tolist()
        more["kind"] = ["support" if each else KIND_NAMES[OUTSIDE] for each in is_support]
    if analysis.solution.has_fit:
        more |= _fitted_columns(analysis.solution)
    rows = zip(*columns, *more.values(), strict=True)
    return [*header, *distinct([*more], header)], list(rows)


def _fitted_columns(solution: Solution) -> Columns:
    y, f, numbers = solution.y, solution.values, {}
    if solution.method.labelled:
        numbers = {"residual": y - f} if solution.model.task == "regress" else {"y*f": y * f}
    numbers["slack" if issubclass(solution.method.loss, Hinge) else "loss"] = solution.losses
    alphas = solution.alphas
    if alphas is not None:
        numbers["alpha"] = alphas
    columns: Columns = {name: (v + 0.0).tolist() for name, v in numbers.items()}
    if solution.kinds is not None:
        columns["kind"] = [KIND_NAMES[kind] for kind in solution.kinds.tolist()]
    return columns
