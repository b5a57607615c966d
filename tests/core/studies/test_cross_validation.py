from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_iris, make_moons
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from marginlab import guarantee
from marginlab.analysis import analyse
from marginlab.dataset import Dataset, Roles
from marginlab.document import Document, SampleSpec
from marginlab.solvers.kernels import DEGREE, SIGMA
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import REG_C
from marginlab.studies import sweep, tuning
from marginlab.studies.cross_validation import USUAL_FOLDS, CrossValidation, Folds, cross_validated
from marginlab.studies.outcomes import Outcomes, precision_and_recall

RBF = Model(kernel="rbf", params={"sigma": 1.0}, parametrisation="C", strength=2.0)
SAME = {"C": 2.0, "gamma": 0.5, "tol": 1e-9}


def moons(n=60, **model):
    X, y = make_moons(n, noise=0.3, random_state=1)
    return Document(Dataset.of(X, y), model=replace(RBF, **model))


def iris(**model):
    X, y = load_iris(return_X_y=True)
    points = replace(
        Dataset.of(X[::2] * (1, 100, 1, 0.1), y[::2]), roles=Roles(inputs=(0, 1, 2, 3))
    )
    return Document(points, model=replace(RBF, standardize=True, **model))


def splits(document, folds=USUAL_FOLDS):
    every = np.arange(len(document.points))
    held = folds.held_out(document.points, document.model.task)
    return [(np.delete(every, each), each) for each in held]


def test_folds_are_stratified_and_seeded():
    points = iris().points
    held = Folds(4).held_out(points, "classify")
    assert sorted(np.concatenate(held)) == list(range(75))
    assert np.ptp([np.bincount(points.labels[each]) for each in held], axis=0).max() == 1
    assert held[0].tolist() == Folds(4).held_out(points, "classify")[0].tolist()
    assert held[0].tolist() != Folds(4, seed=1).held_out(points, "classify")[0].tolist()


def test_each_fold_is_standardised_alone():
    document = iris()
    document = replace(document, model=replace(document.model, task="regress", method="svr"))
    X, y = document.points.problem("regress")
    found = cross_validated(analyse(document))
    reference = make_pipeline(StandardScaler(), SVR(epsilon=0.1, **SAME))
    theirs = cross_val_predict(reference, X, y, cv=splits(document))
    assert found.values == pytest.approx(theirs[found.rows], abs=1e-4)
    assert found.r_squared == pytest.approx(metrics.r2_score(y, theirs), abs=1e-6)


def test_three_classes_are_predicted_as_by_scikit_learn():
    document, folds = iris(), Folds(3, seed=7)
    found = CrossValidation(folds).along(document, [document.model])[0]
    X, y = document.points.values, document.points.labels
    reference = make_pipeline(StandardScaler(), SVC(**SAME))
    theirs = cross_val_predict(reference, X, y, cv=splits(document, folds))
    for label in range(3):
        assert found.predictions(label).tolist() == theirs[found.rows].tolist()
    assert found.confusion().tolist() == metrics.confusion_matrix(y, theirs).tolist()
    assert found.balanced_error == pytest.approx(1 - metrics.balanced_accuracy_score(y, theirs))
    assert found.error > 0


def test_weights_reach_each_fold():
    document = moons(class_weights=(1.0, 4.0))
    weights = np.linspace(0.2, 3, 60)
    document = replace(document, points=document.points.reweighted(np.arange(60), weights))
    found = cross_validated(analyse(document))
    theirs = cross_val_predict(
        SVC(class_weight={0: 1, 1: 4}, **SAME),
        document.points.values,
        document.points.labels,
        cv=splits(document),
        params={"sample_weight": weights},
        method="decision_function",
    )
    assert found.values == pytest.approx(theirs[found.rows], abs=1e-4)


def test_a_class_of_one_point_cannot_be_cross_validated():
    points = Dataset.of([(0, 0), (1, 0), (0, 1), (3, 3)], [0, 0, 0, 1])
    assert cross_validated(analyse(Document(points))) is None


def test_the_roc_and_a_moved_threshold_agree_with_scikit_learn():
    document = moons()
    fit, y = analyse(document).fit, document.points.labels
    found = Outcomes.of(fit, document.points, fit.values)
    roc = found.roc()
    false_rates, true_rates, _ = metrics.roc_curve(y, fit.values, drop_intermediate=False)
    assert (roc.false_rates, roc.true_rates) == (
        pytest.approx(false_rates),
        pytest.approx(true_rates),
    )
    assert roc.area == pytest.approx(metrics.roc_auc_score(y, fit.values))
    threshold = roc.thresholds[20]
    counts = found.confusion(1, threshold)
    assert counts.tolist() == metrics.confusion_matrix(y, fit.values > threshold).tolist()
    precision, recall = precision_and_recall(counts)
    assert precision[1] == pytest.approx(metrics.precision_score(y, fit.values > threshold))
    assert recall[1] == pytest.approx(roc.true_rates[20])


@pytest.fixture
def few_positions(monkeypatch):
    stops = {REG_C: (0.5, 5, 50, 500), SIGMA: (0.2, 0.5, 2), DEGREE: (1, 2, 3)}
    monkeypatch.setattr(tuning, "positions", lambda document, each, detail: stops[each])


def test_the_grid_is_that_of_grid_search(few_positions):
    document, told = moons(), []
    plan = tuning.Plan((REG_C, SIGMA))
    grid = tuning.search(document, plan, so_far=lambda each: told.append(int(each.done.sum())))
    settings = {"C": grid.positions[0], "gamma": [0.5 / each**2 for each in grid.positions[1]]}
    theirs = GridSearchCV(SVC(tol=1e-9), settings, cv=splits(document), refit=False)
    theirs.fit(document.points.values, document.points.labels)
    assert grid.heights.ravel() == pytest.approx(1 - theirs.cv_results_["mean_test_score"])
    assert grid.heights[grid.best] == pytest.approx(1 - theirs.best_score_)
    assert told == [0, 4, 8, 12]
    swapped = tuning.search(document, tuning.Plan((SIGMA, REG_C)))
    assert swapped.heights.transpose() == pytest.approx(grid.heights)


def test_ties_go_to_the_smoother_fit(few_positions):
    grid = tuning.search(moons(20), tuning.Plan((REG_C, SIGMA), ("train",)))
    grid.heights[:] = 0.1
    grid.heights[0, 2] = 0.2
    assert grid.setting(grid.best) == {REG_C: 5, SIGMA: 2}
    assert grid.at_an_end() == []
    grid.heights[3, 1] = 0
    assert grid.at_an_end() == [REG_C]


def test_choosing_by_the_test_error_is_paid_for(few_positions):
    document = guarantee.draw(Document(model=RBF), SampleSpec("moons", 0.2, 40, 3, test_size=200))
    grid = tuning.search(document, tuning.Plan((REG_C, SIGMA), ("test", "holdout")))
    chosen = analyse(tuning.adopt(document, grid.setting(grid.best)))
    assert chosen.guarantee_status.guarantee and grid.guarantees[grid.best]
    assert chosen.bounds["holdout"].inputs["δ"] == pytest.approx(0.05 / 2 / (101 * 61))
    assert grid.values["holdout"][grid.best] == pytest.approx(chosen.bounds["holdout"].value)


def test_a_coarse_grid_stays_on_round_positions():
    assert tuning.positions(moons(), REG_C, "coarse")[8:13] == (0.1, 0.3, 1, 3, 10)
    assert len(tuning.positions(moons(), REG_C, "full")) == 101


def test_a_sweep_takes_three_classes():
    document = iris(kernel="poly")
    document = replace(document, points=document.points.only(np.arange(0, 75, 3)))
    found = sweep.sweep(document, DEGREE, folds=Folds(2))
    X, y = document.points.values, document.points.labels
    reference = SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=2, tol=1e-9)
    theirs = cross_val_predict(
        make_pipeline(StandardScaler(), reference), X, y, cv=splits(document, Folds(2))
    )
    assert found.curve("cv_error").values[1] == pytest.approx(np.mean(theirs != y))


def test_many_folds_of_many_points_still_score_a_thousand():
    document = moons(5100, kernel="linear")
    found = CrossValidation(Folds(20)).of(document, analyse(document).fit, lambda share: None)
    assert len(set(found.rows.tolist())) == 4 * 255


@pytest.mark.parametrize("scale", [10, 50, 500])
def test_the_narrowest_sigma_is_an_end_in_any_units(scale):
    X, y = make_moons(12, noise=0.3, random_state=1)
    grid = tuning.search(
        Document(Dataset.of(scale * X, y), model=RBF), tuning.Plan((SIGMA,), detail="coarse")
    )
    grid.heights[:] = np.arange(len(grid.heights))
    assert grid.at_an_end() == [SIGMA]


@pytest.mark.parametrize("method", ["svm", "svr", "nu-svm"])
def test_a_coarse_grid_reaches_both_ends_of_each_slider(method):
    document = moons(method=method, task="regress" if method == "svr" else "classify")
    for parameter in tuning.tunable(document):
        coarse, full = (tuning.positions(document, parameter, each) for each in ("coarse", "full"))
        assert (coarse[0], coarse[-1]) == (full[0], full[-1])
