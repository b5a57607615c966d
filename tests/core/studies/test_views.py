"""The records behind the coin, dual, loss, repeat and leave-one-out views."""

import pickle

import numpy as np
import pytest
from sklearn.metrics import hinge_loss, log_loss
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.picture import Lattice
from marginlab.studies.dual import dual
from marginlab.studies.leave_one_out import leave_one_out
from marginlab.studies.losses import losses
from marginlab.studies.rademacher import flips
from marginlab.studies.repeat import repeat, samples, tally
from support.scenes import Cancelled, cancel_after, drawn, sampled

LATTICE = Lattice(Box(-1, 1, -1, 1), 600, 600)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplacian"])
@pytest.mark.parametrize("name", ["moons", "sine"])
def test_the_best_function_has_the_stated_norm_and_agreement(name, kernel):
    analysis = analyse(sampled(name, 12, kernel=kernel, norm_bound=2.0))
    found, X = flips(analysis, 3000), analysis.solution.X
    gram, weights = analysis.solution.space.gram(X), found.best.coefficients
    assert weights @ gram @ weights == pytest.approx(4)
    assert np.mean(found.signs * found.best.decision(X)) == pytest.approx(found.correlations[-1])
    assert found.running_mean[-1] == pytest.approx(found.chain.empirical, rel=0.04)
    assert flips(analysis, 7).correlations == pytest.approx(found.correlations[:7])
    assert (found.walk is None) == (kernel != "linear")


def test_the_best_w_points_along_the_walk():
    document = sampled(size=20)
    found = flips(analyse(document), 5)
    assert np.diff(found.walk, axis=0) == pytest.approx(
        found.signs[:, None] * document.points.values
    )
    assert found.w == pytest.approx(found.walk[-1] / np.linalg.norm(found.walk[-1]))
    assert flips(analyse(drawn([[0, 0, 1]])), 1).best is None


def test_the_svm_dual_in_both_spellings():
    document = sampled(size=40, noise=0.2, kernel="rbf", sigma=0.5, C=4)
    found, (X, y) = dual(analyse(document)), document.points.problem("classify")
    reference = SVC(C=4, gamma=2, tol=1e-10).fit(X, y)
    a, gram = np.zeros(40), rbf_kernel(X, gamma=2)
    a[reference.support_] = np.abs(reference.dual_coef_[0])
    by_c, by_gamma = found.parametrisations
    assert by_c.alpha == pytest.approx(a, abs=1e-3)
    assert by_c.primal == pytest.approx(by_c.dual)
    assert by_c.dual == pytest.approx(a.sum() - (a * y) @ gram @ (a * y) / 2)
    assert by_gamma.alpha == pytest.approx(a / 160, abs=1e-5)
    assert by_gamma.alpha + by_gamma.beta == pytest.approx(1 / 40)
    assert by_gamma.primal == pytest.approx(by_c.primal / 160)
    assert by_c.balance == pytest.approx(0, abs=1e-9)
    assert found.gram == pytest.approx(gram[np.ix_(found.shown, found.shown)])
    assert np.all(np.diff(y[found.shown]) >= 0)


@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("standardize", [True, False])
def test_the_written_ridge_system_is_solved(offset, kernel, standardize):
    rows = [[10, 1], [11, 3], [13, 2]]
    system = dual(
        analyse(drawn(rows, kernel=kernel, offset=offset, standardize=standardize))
    ).system
    assert len(system.names) == 3 + offset
    assert system.matrix @ system.unknowns == pytest.approx(system.targets)


def test_the_dual_says_what_it_cannot_show():
    assert "120 of the 5,000" in dual(analyse(sampled("blobs", 5000))).note
    assert "l1" in dual(analyse(sampled(method="l1-svm"))).note
    assert dual(analyse(drawn(np.empty((0, 3))))).gram.shape == (0, 0)


def test_the_points_lie_on_the_loss_curves():
    analysis = analyse(sampled("overlapping-blobs", theta=0.2))
    found, fit = losses(analysis), analysis.solution
    curves = {curve.title: curve for curve in found.curves}
    assert [title for title, curve in curves.items() if curve.minimised] == ["Hinge"]
    assert curves["0-1"].mean == analysis.scores.train
    assert curves["Hinge"].mean == pytest.approx(hinge_loss(fit.y, fit.values))
    chances = 1 / (1 + np.exp(-fit.values))
    assert curves["Logistic"].mean == pytest.approx(log_loss(fit.y, chances) / np.log(2))
    for curve in found.curves:
        assert np.interp(found.places, *curve.path.T) == pytest.approx(curve.at_points, abs=1e-3)
    within = np.sum(fit.y * fit.values / np.linalg.norm(fit.w) <= 0.2)
    assert found.distribution.text.startswith(f"{within} of 50 points")
    assert np.interp(0.2, *found.distribution.steps.T) == pytest.approx(within / 50)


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


def test_each_repeat_draws_the_boundary_of_its_own_sample():
    document = sampled(kernel="rbf", C=10)
    found = repeat(document, LATTICE, times=5)
    assert len(set(found.true_errors)) > 1
    assert len(pickle.dumps(found)) < 40_000
    for paths, sample in zip(found.outlines, samples(document, 5), strict=True):
        assert analyse(sample).solution.decision(np.vstack(paths)) == pytest.approx(0, abs=0.01)


def test_a_bound_is_called_broken_only_beyond_the_true_errors_precision():
    values = np.array([0.1, 0.195, 0.205, 0.3, np.nan])
    found = tally("x", "X", values, np.full(5, 0.2), np.full(5, 0.01))
    assert found.text == "broken 1 of 4 times, and 2 too close to call"


def test_repeats_without_a_fit_are_counted():
    found = repeat(sampled("xor", 60, method="hard-svm"), times=3)
    assert found.tallies == ()
    assert "3 of the samples admitted no fit" in found.note
    with pytest.raises(ValueError, match="population"):
        repeat(drawn([[0, 0, 1]]))


def test_long_studies_can_be_cancelled():
    analysis = analyse(sampled())
    with pytest.raises(Cancelled):
        repeat(analysis.document, LATTICE, cancel_after(5))
    with pytest.raises(Cancelled):
        leave_one_out(analysis, LATTICE, cancel_after(5))
    with pytest.raises(Cancelled):
        flips(analysis, 10**6, cancel_after(1))
