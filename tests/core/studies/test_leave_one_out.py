import numpy as np
import pytest
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC, SVR

from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.picture import Lattice
from marginlab.studies.leave_one_out import leave_one_out
from support.scenes import Cancelled, cancel_after, drawn, sampled

LATTICE = Lattice(Box(-1, 1, -1, 1), 600, 600)


@pytest.mark.parametrize("size", [30, 230])
def test_leave_one_out_agrees_with_refitting_everything(size):
    document = sampled("overlapping-blobs", size, strength=0.2)
    analysis, (X, y) = analyse(document), document.points.problem("classify")
    found = leave_one_out(analysis, LATTICE)
    wrong = [
        SVC(kernel="linear", C=5, tol=1e-8).fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])
        != y[i]
        for i in range(size)
    ]
    assert found.error == pytest.approx(np.mean(wrong))
    assert found.error <= analysis.bounds["compression"].terms["complexity"]
    assert sum(map(bool, found.outlines)) == len(analysis.solution.support)


def test_leave_one_out_claims_no_estimate_that_it_lacks():
    assert leave_one_out(analyse(sampled("line", 300))).error is None
    assert leave_one_out(analyse(drawn([[0, 0, 1], [1, 0, -1], [2, 0, -1]]))).error is None


def test_it_can_be_cancelled():
    with pytest.raises(Cancelled):
        leave_one_out(analyse(sampled()), LATTICE, cancel_after(5))


def test_leave_one_out_counts_the_errors_inside_an_svr_tube():
    document = sampled("line", 210, task="regress", method="svr", epsilon=0.15)
    X, y = document.points.problem("regress")
    theirs = cross_val_predict(SVR(kernel="linear", epsilon=0.15, tol=1e-8), X, y, cv=len(y))
    assert leave_one_out(analyse(document)).error == pytest.approx(np.mean((theirs - y) ** 2), 1e-3)
