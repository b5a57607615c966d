"""The fit again without each point in turn."""

from dataclasses import dataclass

import numpy as np

from marginlab.analysis import Analysis
from marginlab.evaluation import point_errors
from marginlab.picture import Lattice, Paths
from marginlab.solvers.arrays import Indices, Progress, unwatched
from marginlab.solvers.fit import fit
from marginlab.studies import stages
from marginlab.studies.edits import with_fixed_lambda
from marginlab.studies.function_pictures import outline

MOST_FITS = 200


@dataclass(frozen=True, eq=False)
class LeftOut:
    points: Indices  # those that were left out, one at a time
    outlines: tuple[Paths, ...]  # of the fit without each
    error: float | None  # the error rate or MSE on the points left out, if all that matter were
    text: str


def leave_one_out(
    analysis: Analysis, lattice: Lattice | None = None, progress: Progress = unwatched
) -> LeftOut:
    """Of at most MOST_FITS points: those with the largest |coefficient|, or else loss."""
    solution = analysis.solution
    if not solution.has_fit:
        raise ValueError(solution.message)
    X, y, n, task = solution.X, solution.y, len(solution.y), solution.model.task
    influence = solution.losses if solution.coefficients is None else np.abs(solution.coefficients)
    tried = np.sort(np.argsort(-influence, kind="stable")[:MOST_FITS])
    # Every point counts towards νn and towards balanced weights, even one outside the band.
    all_count = solution.method.fits_margin or solution.model.class_weights == "balanced"
    is_sparse, given = solution.method.has_support and not all_count, solution.point_weights
    only_support = is_sparse and np.count_nonzero(influence) <= MOST_FITS < n
    if only_support:  # the points outside the band change nothing
        tried = np.flatnonzero(influence)
    model, outlines, missed = with_fixed_lambda(solution), [], np.full(len(tried), np.nan)
    for step, stage in enumerate(stages(progress, len(tried))):
        index = tried[step]
        v = None if given is None else np.delete(given, index)
        rest = fit(np.delete(X, index, axis=0), np.delete(y, index), model, solution, stage, v)
        changed = influence[index] > 0 or not is_sparse
        outlines.append(outline(rest, analysis.document, lattice) if changed else ())
        if rest.has_fit:
            missed[step] = point_errors(rest, y[[index]], rest.decision(X[[index]]))[0]
    if len(tried) < n and not only_support:
        text = f"Fits without each of the {len(tried)} points with the most influence, of {n:,}."
        return LeftOut(tried, tuple(outlines), None, text)
    if np.isnan(missed).any():
        return LeftOut(tried, tuple(outlines), None, "Without some points there is no fit.")
    untouched = point_errors(solution, np.delete(y, tried), np.delete(solution.values, tried))
    error = float(missed.sum() + untouched.sum()) / n
    text = f"Left out one at a time, {missed.sum():.0f} of {n:,} points are misclassified."
    if not solution.method.labelled:
        text = f"Left out one at a time, {missed.sum():.0f} of {n:,} points are false alarms."
    if task == "regress":
        text = f"Left out one at a time, the points have a mean squared error of {error:.3g}."
    return LeftOut(tried, tuple(outlines), error, text)
