"""Studies of a weighted fit use its weights."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from marginlab.analysis import analyse
from marginlab.studies.edits import only_support_vectors
from marginlab.studies.leave_one_out import leave_one_out
from marginlab.studies.manual_fit import score_line
from marginlab.studies.weight_space import place_of, slice_of
from support.scenes import sampled

PLAIN = sampled("overlapping-blobs", 20)
V = np.where(PLAIN.points.labels > 0, 9.0, 0.7)
WEIGHTED = replace(PLAIN, points=replace(PLAIN.points, weights=V))


def test_leave_one_out():
    X, y = WEIGHTED.points.problem("classify")
    fits = (SVC(kernel="linear", tol=1e-9).fit(X[k], y[k], V[k]) for k in ~np.eye(20, dtype=bool))
    expected = np.mean([each.predict(X[[i]])[0] != y[i] for i, each in enumerate(fits)])
    assert leave_one_out(analyse(WEIGHTED)).error == expected != leave_one_out(analyse(PLAIN)).error


def test_the_objective_of_a_line_and_of_weight_space():
    analysis = analyse(WEIGHTED)
    solution = analysis.solution
    assert score_line(analysis, np.eye(2)).best.objective == pytest.approx(solution.objective)
    assert slice_of(solution).at(place_of(solution)[None]) == pytest.approx([solution.objective])


@pytest.mark.parametrize(
    "settings", [{"method": "nu-svm"}, {"method": "one-class"}, {"class_weights": "balanced"}]
)
def test_the_support_vectors_alone_give_the_same_fit(settings):
    analysis = analyse(sampled("moons", 41, kernel="rbf", sigma=0.3, **settings))
    alone = analyse(only_support_vectors(analysis)).solution
    assert len(alone.y) < 41
    assert alone.decision(analysis.solution.X) == pytest.approx(analysis.solution.values, abs=1e-6)
