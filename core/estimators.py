"""`marginlab.fit` as scikit-learn estimators. Only this module needs scikit-learn."""

import warnings
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
except ImportError as error:
    raise ImportError(
        'marginlab.estimators needs scikit-learn, which is the extra "sklearn".'
    ) from error
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from marginlab.api.arguments import Labels
from marginlab.api.fitting import ClassWeight, KernelName, MethodName, Strategy, fit
from marginlab.api.result import Fit
from marginlab.solvers.arrays import Floats
from marginlab.solvers.fit import METHODS
from marginlab.solvers.losses import Logistic
from marginlab.solvers.multiclass import ONE_VS_ONE, SOFTMAX, Multiclass


class _Estimator(BaseEstimator):
    fit_: Fit  # with the certificate, the support vectors and the bounds

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Unchecked and under their own names, as `clone` needs them."""
        for name in arguments.keys() - {"self"}:
            setattr(self, name, arguments[name])

    def _fit(self, X: Floats, y: Labels, sample_weight: ArrayLike | None, task: str) -> None:
        weights = None
        if sample_weight is not None:  # scikit-learn leaves a point out by a weight of 0
            weights = _check_sample_weight(sample_weight, X, ensure_non_negative=True)
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        found = fit(X, y, weights=weights, task=task, **self.get_params())
        if found.objective is None:
            raise ValueError(found.message)
        if found.status != "optimal":
            warnings.warn(found.message, ConvergenceWarning, stacklevel=3)
        self.fit_ = found

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "fit_")
        points: Floats = validate_data(self, X, reset=False, dtype=np.float64)
        return points


class Classifier(ClassifierMixin, _Estimator):
    """Its parameters are the keywords of `marginlab.fit`, and `fit_` is the `Fit`."""

    def __init__(
        self,
        method: MethodName = "svm",
        *,
        kernel: KernelName = "linear",
        C: float | None = None,
        reg_lambda: float | None = None,
        reg_gamma: float | None = None,
        constraint: float | None = None,
        nu: float | None = None,
        sigma: float | None = None,
        rbf_gamma: float | None = None,
        degree: int | None = None,
        coef0: float | None = None,
        features: int | None = None,
        offset: bool = True,
        standardize: bool = False,
        strategy: Strategy | None = None,
        class_weight: ClassWeight | None = None,
    ) -> None:
        self._keep(locals())

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        if self.method in METHODS and not METHODS[self.method].labelled:
            raise ValueError(f"{self.method} learns no classes: call marginlab.fit for it")
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self._fit(points, labels, sample_weight, "classify")
        self.classes_ = np.unique(labels)
        return self

    def predict(self, X: ArrayLike) -> Labels:
        points = self._checked(X)
        return self.fit_.predict(points).astype(self.classes_.dtype)

    def decision_function(self, X: ArrayLike) -> Floats:
        """f for two classes. For more, each class's f, or for one-vs-one its votes."""
        points = self._checked(X)
        values, found = self.fit_.decision(points), self.fit_._solution
        if len(self.classes_) == 2:
            return values
        each = found.scores(values) if isinstance(found, Multiclass) else np.c_[-values, values]
        return self._by_class(each, absent=-np.inf)

    def _gives_chances(self) -> bool:
        is_logistic = self.method in METHODS and METHODS[self.method].loss is Logistic
        return is_logistic and self.strategy != ONE_VS_ONE

    @available_if(_gives_chances)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """For logistic regression. One-vs-rest's chances are rescaled to sum to 1."""
        points = self._checked(X)
        values, found = self.fit_.decision(points), self.fit_._solution
        if not isinstance(found, Multiclass):
            values = np.c_[np.zeros(len(values)), values]
        elif found.strategy != SOFTMAX:
            values = scipy.special.log_expit(values)
        return self._by_class(scipy.special.softmax(values, axis=1), absent=0.0)

    def _by_class(self, columns: Floats, absent: float) -> Floats:
        """With a column too for each class whose points all had the weight 0."""
        whole = np.full((len(columns), len(self.classes_)), absent)
        whole[:, np.isin(self.classes_, np.asarray(self.fit_.classes))] = columns
        return whole


class Regressor(RegressorMixin, _Estimator):
    """Its parameters are the keywords of `marginlab.fit`, and `fit_` is the `Fit`."""

    def __init__(
        self,
        method: MethodName = "ridge",
        *,
        kernel: KernelName = "linear",
        C: float | None = None,
        reg_lambda: float | None = None,
        reg_gamma: float | None = None,
        constraint: float | None = None,
        epsilon: float | None = None,
        sigma: float | None = None,
        rbf_gamma: float | None = None,
        degree: int | None = None,
        coef0: float | None = None,
        features: int | None = None,
        offset: bool = True,
        standardize: bool = False,
    ) -> None:
        self._keep(locals())

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        points, targets = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self._fit(points, targets, sample_weight, "regress")
        return self

    def predict(self, X: ArrayLike) -> Floats:
        points = self._checked(X)
        return self.fit_.decision(points)
