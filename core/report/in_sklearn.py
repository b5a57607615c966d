"""The scikit-learn call that makes the same fit, and where its conventions are not ours."""

import math
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from marginlab.solvers.kernels import COEF0, DEGREE, FEATURES, KERNELS, SIGMA
from marginlab.solvers.model import Model
from marginlab.solvers.multiclass import ONE_VS_ONE, ONE_VS_REST, SOFTMAX, Fitted, Multiclass
from marginlab.solvers.parameters import NU
from marginlab.solvers.svr import EPSILON

# scikit-learn's gamma is factor/σ^power.
_GAMMAS = {"rbf": (0.5, 2), "laplacian": (1.0, 1)}
_HOMES = {
    "functools": ("partial",),
    "sklearn.kernel_approximation": ("Nystroem",),
    "sklearn.linear_model": (
        "Lasso",
        "LinearRegression",
        "LogisticRegression",
        "Ridge",
        "RidgeClassifier",
    ),
    "sklearn.metrics.pairwise": ("laplacian_kernel",),
    "sklearn.multiclass": ("OneVsOneClassifier", "OneVsRestClassifier"),
    "sklearn.pipeline": ("make_pipeline",),
    "sklearn.preprocessing": ("PolynomialFeatures", "StandardScaler"),
    "sklearn.svm": ("LinearSVC", "LinearSVR", "NuSVC", "OneClassSVM", "SVC", "SVR"),
}
_WRAPPERS = {ONE_VS_ONE: "OneVsOneClassifier", ONE_VS_REST: "OneVsRestClassifier"}
_OWN_STRATEGY = {
    "SVC": ONE_VS_ONE,
    "NuSVC": ONE_VS_ONE,
    "LinearSVC": ONE_VS_REST,
    "RidgeClassifier": ONE_VS_REST,
    "LogisticRegression": SOFTMAX,
}
_TAKE_KERNELS = "SVC", "NuSVC", "SVR", "OneClassSVM"
_TO_THE_END = "tol=1e-8", "max_iter=100_000"  # its own limits stop well short of the optimum
_HARD_C = 1e8

_BASE_2 = "Our loss is in base 2 and scikit-learn's in base e, so its C is 1/(λ ln 2)."
_POWERS = "We standardise the inputs and then take their powers, so the scaler comes first."
_THRESHOLD = (
    "Our threshold is that of least squares on the labels ±1. With unequal classes, "
    "LinearDiscriminantAnalysis puts it elsewhere."
)


class NoMatch(ValueError):
    """It says why scikit-learn has no such fit."""


@dataclass(frozen=True)
class Call:
    steps: tuple[str, ...]  # of a pipeline, as source, with the estimator last
    arguments: str  # of its `fit`

    @property
    def model(self) -> str:
        if len(self.steps) == 1:
            return _wrapped(self.steps[0], "")
        return "\n".join(["make_pipeline(", *(_wrapped(f"{s},", "  ") for s in self.steps), ")"])

    @property
    def script(self) -> str:
        """It needs X and y, with the labels ±1 or 0, 1, 2, …, and any weights."""
        words = re.findall(r"\w+", self.model)
        used = {home: [n for n in names if n in words] for home, names in _HOMES.items()}
        imports = [
            f"from {home} import {', '.join(names)}" for home, names in used.items() if names
        ]
        lines = *imports, "", f"model = {self.model}", f"model.fit({self.arguments})"
        return "\n".join(lines) + "\n"


def has_gamma(kernel: str) -> bool:
    return kernel in _GAMMAS


def gamma_for(kernel: str, sigma: float) -> float:
    """1/(2σ²) for the rbf kernel, and 1/σ for the Laplacian."""
    factor, power = _GAMMAS[kernel]
    return math.prod([factor, *[1 / sigma] * power])  # ** would raise on overflow


def sigma_for(kernel: str, gamma: float) -> float:
    factor, power = _GAMMAS[kernel]
    return float(factor ** (1 / power) / gamma ** (1 / power))


def differences(model: Model) -> list[str]:
    """A sentence for each convention of this model that is not scikit-learn's."""
    applies = {
        _BASE_2: model.method in ("logistic", "l1-logistic"),
        _THRESHOLD: model.method == "fisher" and model.offset,
        _POWERS: model.standardize and _has_powers(model),
    }
    return [sentence for sentence, does in applies.items() if does]


def matching_call(fit: Fitted) -> Call:
    """Raises NoMatch where scikit-learn has none."""
    if not fit.has_fit:
        raise NoMatch("There is no fit to match.")
    model, (name, *keywords) = fit.model, _estimator(fit)
    steps = [*_preparation(model)]
    if name in _TAKE_KERNELS:
        keywords = [*_kernel(model, by_name=False), *keywords]
    elif not KERNELS[model.kernel].explicit:
        # With every point as a component, these features give the kernel exactly.
        steps.append(_call("Nystroem", *_kernel(model, by_name=True), "n_components=len(X)"))
    if not model.offset:
        keywords.append("fit_intercept=False")
    by_class, by_point = _class_weight(fit), fit.point_weights is not None and not fit.method.hard
    by_point = by_point and bool(np.any(fit.point_weights != 1))
    if by_class and name not in ("SVC", "LinearSVC", "LogisticRegression", "RidgeClassifier"):
        raise NoMatch(f"scikit-learn's {name} does not weigh classes as we do.")
    if by_point and name == "NuSVC":
        raise NoMatch("scikit-learn's NuSVC does not weigh points as we do.")
    estimator = _call(name, *keywords, *by_class)
    if isinstance(fit, Multiclass) and fit.strategy != _OWN_STRATEGY.get(name):
        if by_class or by_point:
            raise NoMatch(f"scikit-learn's {_WRAPPERS[fit.strategy]} takes no weights.")
        estimator = _call(_WRAPPERS[fit.strategy], estimator)
    weights = f", {f'{name.lower()}__' * bool(steps)}sample_weight=weights" * by_point
    return Call((*steps, estimator), "X" + ", y" * fit.method.labelled + weights)


def _estimator(fit: Fitted) -> tuple[str, ...]:
    """Its class, and the keywords of its loss and its strength."""
    model, method = fit.model, fit.method
    first = fit.parts[0].solution if isinstance(fit, Multiclass) else fit
    reg_lambda, classifies = first.reg_lambda, model.task == "classify"
    if isinstance(fit, Multiclass) and len({p.solution.reg_lambda for p in fit.parts}) > 1:
        if not method.fits_margin:
            raise NoMatch("Each of these fits has a λ of its own.")
    elif isinstance(fit, Multiclass) and fit.strategy == SOFTMAX and len(fit.classes) == 2:
        reg_lambda /= 2  # scikit-learn then fits one function, the difference of our two
    if not (reg_lambda or method.hard) and not KERNELS[model.kernel].explicit:
        raise NoMatch("scikit-learn needs a penalty with a kernel, so set λ above 0.")
    C = _keyword("C", _HARD_C if method.hard else method.from_lambda("C", reg_lambda, len(fit.y)))
    match method.name:
        case "svm" | "hard-svm" if model.offset:
            return "SVC", C
        case "svm":
            return "LinearSVC", C, 'loss="hinge"', *_TO_THE_END
        case "svr":
            epsilon = _keyword("epsilon", model.value(EPSILON))
            return ("SVR", C, epsilon) if model.offset else ("LinearSVR", C, epsilon, *_TO_THE_END)
        case "nu-svm" | "one-class":
            return "NuSVC" if method.labelled else "OneClassSVM", _keyword("nu", model.value(NU))
        case "logistic":
            return "LogisticRegression", C, *_TO_THE_END
        case "l1-logistic":  # before 1.8, scikit-learn spelt it penalty="l1"
            return "LogisticRegression", C, "l1_ratio=1", 'solver="saga"', *_TO_THE_END
        case "least-squares" if not classifies:
            return ("LinearRegression",)
        case "fisher" | "ridge" | "least-squares":
            return "RidgeClassifier" if classifies else "Ridge", _keyword("alpha", reg_lambda / 2)
        case "lasso" if not isinstance(fit, Multiclass):
            return "Lasso", _keyword("alpha", reg_lambda / 2 / fit.weights.sum()), *_TO_THE_END
    raise NoMatch(f"scikit-learn has no estimator for this fit ({method.title}).")


def _has_powers(model: Model) -> bool:
    return KERNELS[model.kernel].explicit and model.value(FEATURES) > 1


def _preparation(model: Model) -> Iterator[str]:
    if model.standardize:
        yield "StandardScaler()" if model.offset else "StandardScaler(with_mean=False)"
    if _has_powers(model):
        yield f"PolynomialFeatures({model.value(FEATURES)}, include_bias=False)"


def _kernel(model: Model, *, by_name: bool) -> tuple[str, ...]:
    """The SVMs do not know the Laplacian kernel by its name."""
    named = f'kernel="{model.kernel}"'
    if model.kernel == "poly":
        degree, coef0 = (_keyword(each.name, model.value(each)) for each in (DEGREE, COEF0))
        return named, degree, "gamma=1", coef0
    if KERNELS[model.kernel].explicit:
        return (named,)
    if not has_gamma(model.kernel):
        raise NoMatch(f"scikit-learn has no {model.kernel} kernel.")
    gamma = _keyword("gamma", gamma_for(model.kernel, model.value(SIGMA)))
    if model.kernel == "laplacian" and not by_name:
        return (f"kernel=partial(laplacian_kernel, {gamma})",)
    return named, gamma


def _class_weight(fit: Fitted) -> list[str]:
    """As numbers, since scikit-learn's "balanced" may count the points' own weights too."""
    model, method = fit.model, fit.method
    if not model.class_weights or model.task != "classify" or method.hard or not method.labelled:
        return []
    labels = (fit.y if isinstance(fit, Multiclass) else fit.y > 0).astype(np.intp)
    weights = dict(zip(fit.y, model.weights_for(labels, np.ones(len(labels))), strict=True))
    pairs = (f"{label:g}: {weight:.6g}" for label, weight in sorted(weights.items()))
    return [f"class_weight={{{', '.join(pairs)}}}"]


def _keyword(name: str, value: float | None) -> str:
    return f'{name}=float("inf")' if value == math.inf else f"{name}={value:.6g}"


def _wrapped(source: str, indent: str) -> str:
    """To the width of the window's panel."""
    wrapper = textwrap.TextWrapper(33, indent, f"{indent}    ", break_long_words=False)
    wrapper.break_on_hyphens = False
    return wrapper.fill(source)


def _call(name: str, *arguments: str) -> str:
    return f"{name}({', '.join(arguments)})"
