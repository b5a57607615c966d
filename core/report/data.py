"""The results as strict JSON. Its keys are public, and stay as they are."""

import json
import math
from dataclasses import asdict
from typing import Any

import numpy as np

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.report.settings import model_keywords
from marginlab.solvers.bounds.rademacher import Chain


def results(analysis: Analysis, chain: Chain | None = None) -> dict[str, Any]:
    """`chain` is the unit l2 ball's with its estimate. Without it only the closed forms appear."""
    document, solution, scores = analysis.document, analysis.solution, analysis.scores
    chain = chain or analysis.rademacher
    entries = {
        "status": solution.status,
        "message": solution.message,
        "n": len(document.points),
        "skipped_rows": document.skipped_rows,
        "class_counts": class_counts(document),
        "n_test": len(document.test),
        "model": model_keywords(solution.model),
        "w": solution.w,
        "b": solution.b,
        "norm_w": solution.norm_w,
        "margin": solution.margin,
        "objective": solution.objective,
        "gap": solution.gap,
        "train_errors": scores.train_errors,
        "test_errors": scores.test_errors,
        "train_mse": scores.train_mse,
        "test_mse": scores.test_mse,
        "leading": analysis.leading,
        "guarantee": analysis.guarantee_status.guarantee,
        "guarantee_reason": analysis.guarantee_status.reason,
        "bounds": {name: bound.as_json() for name, bound in analysis.bounds.items()},
        "rademacher": asdict(chain) if chain else None,
        "support": solution.support,
        "values": solution.values if solution.has_fit else None,
    }
    return {key: _strict(value) for key, value in entries.items()}


def results_json(analysis: Analysis, chain: Chain | None = None, indent: int | None = None) -> str:
    return json.dumps(results(analysis, chain), indent=indent, allow_nan=False)


def class_counts(document: Document) -> tuple[int, int] | None:
    if document.model.task == "regress":
        return None
    positives = int(np.count_nonzero(document.points.labels > 0))
    return len(document.points) - positives, positives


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
