"""Any labels, DataFrames and weights, against scikit-learn."""

import inspect
import pickle
import typing

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC

import marginlab
from marginlab import options
from marginlab.api.fitting import KernelName, MethodName, Strategy
from marginlab.solvers.fit import METHODS
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.multiclass import STRATEGIES
from support.drawings import moons

X, SIGNS = moons(40)
FRAME = pd.DataFrame(X, columns=["length", "depth"])
KINDS = np.array(["pear", "fig", "apple"])[np.where(X[:, 0] > 0.4, 2, SIGNS > 0)]


def test_the_signature_names_every_option_and_choice():
    def offered(alias):
        return {name for part in typing.get_args(alias) for name in typing.get_args(part)}

    keywords = set(inspect.signature(marginlab.fit).parameters)
    assert keywords >= {*options.model_options(), *options.BOUND_OPTIONS}
    assert (offered(MethodName), offered(KernelName)) == (set(METHODS), set(KERNELS))
    assert offered(Strategy) == set(STRATEGIES)


@pytest.mark.parametrize("names", [["no", "yes"], [0, 1], [False, True], [3.0, 7.0]])
@pytest.mark.parametrize("held", [np.array, list, pd.Series, pd.Categorical])
def test_two_labels_of_any_kind_are_minus_and_plus_in_sorted_order(names, held):
    plain, labels = marginlab.fit(X, SIGNS), [names[int(sign > 0)] for sign in SIGNS]
    fit = marginlab.fit(X, held(labels))
    assert fit.classes.tolist() == names
    assert_allclose(fit.values, plain.values)
    assert fit.predict(X).tolist() == [names[int(f > 0)] for f in plain.values]
    assert fit.bounds(test=(X, labels)) == plain.bounds(test=(X, SIGNS))


def test_three_classes_are_svcs():
    fit = marginlab.fit(FRAME, pd.Series(KINDS), kernel="rbf", rbf_gamma=2, C=5)
    svc = SVC(gamma=2, C=5, tol=1e-9, decision_function_shape="ovo").fit(X, KINDS)
    assert fit.classes.tolist() == ["apple", "fig", "pear"]
    assert fit.predict(FRAME).tolist() == svc.predict(X).tolist()
    assert_allclose(fit.decision(X), svc.decision_function(X), atol=1e-5)
    assert fit.support.tolist() == sorted(svc.support_)
    assert (fit.w, fit.b, fit.values, fit.alpha, fit.margin) == (None,) * 5
    assert fit.fits[0]["classes"] == ["fig", "apple"]
    pair = np.flatnonzero(np.isin(KINDS, ["fig", "apple"]))
    alone = marginlab.fit(X[pair], KINDS[pair], kernel="rbf", rbf_gamma=2, C=5)
    assert fit.fits[0]["norm_w"] == pytest.approx(alone.norm_w)
    assert fit.fits[0]["support"].tolist() == pair[alone.support].tolist()
    assert_allclose(fit.grid([0, 1], [2])[0, 1], fit.decision([[1, 2]])[0])
    assert pickle.loads(pickle.dumps(fit)).predict(FRAME).tolist() == svc.predict(X).tolist()
    assert 0 < fit.bounds(test=(FRAME, KINDS))["holdout"]["value"] < 0.5


def test_weights_by_point_and_by_class():
    labels, v = np.where(SIGNS > 0, "b", "a"), 1.0 + np.arange(40) % 3
    fit = marginlab.fit(X, labels, weights=v, class_weight={"b": 4})
    svc = SVC(kernel="linear", tol=1e-9, class_weight={"b": 4}).fit(X, labels, sample_weight=v)
    assert_allclose(fit.w, svc.coef_[0], atol=1e-4)


def test_multipliers_and_slack():
    fit = marginlab.fit([[0, 0], [2, 0]], [-1, 1], C=0.25)
    assert_allclose([fit.alpha, fit.slack], [[0.25, 0.25], [0.5, 0.5]])


def test_columns_are_matched_by_name():
    fit = marginlab.fit(FRAME, SIGNS)
    shuffled = FRAME.assign(note="text")[["note", "depth", "length"]]
    assert_allclose(fit.decision(shuffled), fit.values)
    assert (fit.predict(shuffled) == np.sign(fit.values)).all()
    renamed = FRAME.set_axis(["a", "b"], axis=1)
    with pytest.warns(UserWarning, match="no column 'length'.*in their order"):
        assert_allclose(fit.decision(renamed), fit.values)
    with pytest.raises(ValueError, match="no column 'length'"):
        fit.predict(renamed)


def test_a_regression_predicts_numbers():
    fit = marginlab.fit(FRAME[["length"]], FRAME["depth"], method="ridge")
    assert fit.classes is None
    assert_allclose(fit.predict(FRAME), fit.values)


def test_a_single_label_needs_points():
    assert marginlab.fit(X, ["a"] * 40).status == "needs-points"


@pytest.mark.parametrize(
    ("arguments", "keywords", "says"),
    [
        ((X,), {}, "svm needs y"),
        ((X, X[:, 1]), {}, "not a label.*ridge"),
        ((X, pd.Series([*KINDS[1:], None])), {}, "row 39"),
        ((FRAME.assign(kind=KINDS), SIGNS), {}, "column 'kind' of X"),
        ((X, SIGNS), {"weights": np.arange(40)}, "above 0, and row 0"),
        ((X, SIGNS), {"weights": [1]}, "1 values for 40"),
        ((X, KINDS), {"class_weight": {"plum": 2}}, "plum"),
        ((X, SIGNS), {"method": "ridge", "class_weight": "balanced"}, "needs classes"),
        ((X, KINDS), {"strategy": "softmax"}, "svm has no softmax"),
    ],
)
def test_refusals(arguments, keywords, says):
    with pytest.raises(ValueError, match=says):
        marginlab.fit(*arguments, **keywords)
