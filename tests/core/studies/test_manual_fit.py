import numpy as np
import pytest

from marginlab.analysis import analyse
from marginlab.solvers.fit import METHODS
from marginlab.studies.manual_fit import score_line
from support.scenes import drawn, sampled

CASES = [
    (method.name, task)
    for method in METHODS.values()
    if not method.fits_margin
    for task in method.tasks
]


def handles_of(line):
    if len(line.w) == 1:
        return np.array([[0, line.b], [1, line.b + line.w[0]]])
    foot = -line.b * line.w / (line.w @ line.w)
    return np.array([foot, foot + line.w[::-1] * [1, -1]])


@pytest.mark.parametrize(("method", "task"), CASES)
@pytest.mark.parametrize(("offset", "standardize"), [(True, False), (False, False), (True, True)])
def test_the_optimum_can_be_matched_and_not_beaten(method, task, offset, standardize):
    name = "line" if task == "regress" else "blobs"
    document = sampled(name, 30, method=method, task=task, offset=offset, standardize=standardize)
    analysis = analyse(document)
    best = handles_of(analysis.solution)
    for handles in (best, best[::-1]):
        found = score_line(analysis, handles)
        assert found.yours.objective == pytest.approx(analysis.solution.objective, rel=1e-6)
        assert found.best.objective == pytest.approx(analysis.solution.objective)
        assert "matched" in found.verdict
    for nudge in np.random.default_rng(0).normal(0, 0.2, (20, 2, 2)):
        assert score_line(analysis, best + nudge).yours.objective >= found.best.objective


def test_a_hard_margin_by_hand():
    analysis = analyse(drawn([[0, 0, -1], [4, 0, 1]], method="hard-svm"))
    found = score_line(analysis, [[1, 0], [1, 5]])
    assert (found.yours.smallest_margin, found.best.smallest_margin) == pytest.approx((1, 2))
    assert (found.yours.objective, found.best.objective) == pytest.approx((1 / 2, 1 / 8))
    assert "300.0% above" in found.verdict
    assert "does not separate" in score_line(analysis, [[5, 0], [5, 5]]).verdict


def test_without_an_offset_the_line_is_moved_to_the_origin():
    found = score_line(analyse(drawn([[-1, 0, -1], [4, 0, 1]], offset=False)), [[1, 0], [1, 5]])
    assert found.handles == pytest.approx(np.array([[0, 0], [0, 5]]))


def test_a_constraint_rules_out_steep_lines():
    analysis = analyse(drawn([[-1, -2], [1, 2]], parametrisation="constraint", strength=1.0))
    assert "matched" in score_line(analysis, [[0, 0], [1, 1]]).verdict
    assert "too steep" in score_line(analysis, [[0, 0], [1, 2]]).verdict
    with pytest.raises(ValueError, match="vertical"):
        score_line(analysis, [[0, 0], [0, 1]])


def test_with_a_kernel_the_rival_is_the_best_straight_line():
    found = score_line(analyse(sampled(kernel="rbf")), [[0, 0], [1, 0]])
    assert found.best.w == pytest.approx(analyse(sampled()).solution.w)
    assert "straight" in found.note
