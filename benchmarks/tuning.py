"""The tuning map beside scikit-learn's GridSearchCV, on the same grid and the same folds."""

import numpy as np
from sklearn.datasets import make_blobs
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from benchmarks.samples import moons
from benchmarks.tables import figure, print_table, verdict
from benchmarks.timing import side_by_side
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.solvers.kernels import SIGMA
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import REG_C
from marginlab.studies import tuning

PLAN = tuning.Plan((REG_C, SIGMA), detail="coarse")


def run() -> None:
    blobs = make_blobs(250, centers=[(-1, 0), (1, 0), (0, 1.5)], cluster_std=0.7, random_state=0)
    samples = {"Moons": Dataset.from_signs(*moons(250)), "Three blobs": Dataset.of(*blobs)}
    print_table(
        "rbf SVM, n = 250, 21 C × 16 σ × 5 folds (target: no slower than `GridSearchCV`)",
        ["Points", "`GridSearchCV` (s)", "Marginlab (s)", "Times faster", "Best errors", ""],
        (_row(name, points) for name, points in samples.items()),
    )


def _row(name: str, points: Dataset) -> tuple[object, ...]:
    document, grids = Document(points, model=Model(kernel="rbf")), []
    Cs, sigmas = (tuning.positions(document, each, PLAN.detail) for each in PLAN.over)
    every = np.arange(len(points))
    folds = [(np.delete(every, held), held) for held in PLAN.folds.held_out(points, "classify")]
    settings = {"C": Cs, "gamma": [0.5 / sigma**2 for sigma in sigmas]}
    reference = GridSearchCV(SVC(), settings, cv=folds, refit=False)
    ours, theirs = side_by_side(
        lambda: grids.append(tuning.search(document, PLAN)),
        lambda: reference.fit(points.values, points.labels),
        rounds=3,
        budget=20,
    )
    errors = f"{1 - reference.best_score_:.3f}, {np.nanmin(grids[0].heights):.3f}"
    return (
        name,
        figure(theirs),
        figure(ours),
        figure(theirs / ours),
        errors,
        verdict(ours <= theirs),
    )
