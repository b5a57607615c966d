"""The scikit-learn estimators."""

import inspect
import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.utils.estimator_checks import check_estimator

from marginlab import options
from marginlab.estimators import Classifier, Regressor

X, Y = load_iris(return_X_y=True)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator", [Classifier(), Classifier("logistic", kernel="rbf"), Regressor()], ids=repr
)
def test_scikit_learns_own_checks(estimator):
    check_estimator(estimator)


def test_together_they_take_every_option_of_a_model():
    taken = {*inspect.signature(Classifier).parameters, *inspect.signature(Regressor).parameters}
    assert taken == {*options.model_options(), "class_weight"} - {"task"}


def test_a_grid_search_in_a_pipeline_scores_as_svcs_does():
    def searched(step, name, width):
        grid = {f"{name}__C": [0.1, 10], f"{name}__{width}": [0.1, 3]}
        return GridSearchCV(make_pipeline(StandardScaler(), step), grid, cv=3).fit(X, Y)

    ours = searched(Classifier(kernel="rbf"), "classifier", "rbf_gamma")
    theirs = searched(SVC(tol=1e-9), "svc", "gamma")
    assert_allclose(ours.cv_results_["mean_test_score"], theirs.cv_results_["mean_test_score"])
    assert (pickle.loads(pickle.dumps(ours)).predict(X) == theirs.predict(X)).all()


@pytest.mark.parametrize(("labels", "strategy"), [(Y > 1, None), (Y, None), (Y, "one-vs-rest")])
def test_the_chances_are_logistic_regressions(labels, strategy):
    peer = LogisticRegression(C=1 / math.log(2), solver="newton-cg", tol=1e-12)
    peer = OneVsRestClassifier(peer) if strategy else peer
    ours = Classifier("logistic", strategy=strategy).fit(X, labels)
    assert_allclose(ours.predict_proba(X), peer.fit(X, labels).predict_proba(X), atol=1e-6)
    assert not hasattr(Classifier(), "predict_proba")


def test_svr_is_scikit_learns():
    ours = Regressor("svr", kernel="rbf", rbf_gamma=0.5, C=2).fit(X[:, :3], X[:, 3])
    theirs = SVR(gamma=0.5, C=2, tol=1e-9).fit(X[:, :3], X[:, 3])
    assert_allclose(ours.predict(X[:, :3]), theirs.predict(X[:, :3]), atol=1e-4)


def test_points_with_no_fit_raise_the_reason():
    with pytest.raises(ValueError, match="no boundary can separate"):
        Classifier("hard-svm").fit(X, np.arange(150) % 2)
