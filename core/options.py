"""Keyword options, from Python or the command line, laid over stored settings.

An option whose value is None counts as not given. `spell` turns an option's name into the form
that the user types, for messages. Everything that is wrong raises ValueError.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from marginlab.solvers.bounds.settings import SETTINGS, BoundSettings
from marginlab.solvers.fit import METHODS, all_parameters, parameters_of, switched
from marginlab.solvers.kernels import FEATURES, KERNELS, SIGMA, Linear
from marginlab.solvers.model import Model
from marginlab.solvers.multiclass import STRATEGIES, strategies
from marginlab.solvers.parameters import NU, PARAMETRISATIONS, Parameter

Options = Mapping[str, object]
Spell = Callable[[str], str]

RBF_GAMMA = Parameter("rbf_gamma", "G", "Width of the kernel as LIBSVM spells it: 1/(2σ²)")
CLASS_WEIGHT = Parameter("class_weight", "V", "What multiplies the losses of one class")

_CHOICES: dict[str, Collection[str]] = {
    "task": ("classify", "regress"),
    "method": METHODS,
    "kernel": KERNELS,
    "strategy": STRATEGIES,
}
_SWITCHES = ("offset", "standardize")

BOUND_OPTIONS = tuple(SETTINGS)


def numbers() -> dict[str, Parameter]:
    """The model's numeric options, other than its strength."""
    return all_parameters() | {RBF_GAMMA.name: RBF_GAMMA}


def model_options() -> tuple[str, ...]:
    return (*_CHOICES, *numbers(), *PARAMETRISATIONS, *_SWITCHES)


def model_from(
    options: Options, base: Model | None = None, spell: Spell = str, n: int = 1
) -> Model:
    """The model that the options ask for. Other keys are left to the caller.

    `n` is the number of points, which converts a stored γ if the method changes.
    """
    given = _given(options)
    if "gamma" in given:
        raise ValueError(
            f"{spell('gamma')} is ambiguous: use {spell('rbf_gamma')} for the width of the kernel "
            f"or {spell('reg_gamma')} for the regularisation strength"
        )
    changes: dict[str, Any] = _choices(given, spell) | _switches(given, spell)
    params = _params(given, spell)
    if base is None:
        changes.setdefault("task", METHODS[changes.get("method", Model.method)].default_task)
        model = Model(**changes)
    elif changes.get("method", base.method) != base.method:
        model = replace(switched(base, changes["method"], n), **changes)
    else:
        model = replace(base, **changes)
    for parameter, value in params.items():
        model = model.with_value(parameter, value)
    _check_combination(model, given, spell)
    return _with_strength(model, given, spell)


def bounds_from(
    options: Options, base: BoundSettings | None = None, spell: Spell = str
) -> BoundSettings:
    """The bound settings that the options ask for. Other keys are left to the caller."""
    given = _given(options)
    changes: dict[str, Any] = {
        name: _number(parameter, given, spell)
        for name, parameter in SETTINGS.items()
        if name in given
    }
    return replace(base, **changes) if base else BoundSettings(**changes)


def class_weights_from(
    class_weight: object, classes: Sequence[object], spell: Spell = str
) -> tuple[float, ...] | Literal["balanced"]:
    """`Model.class_weights` from None, "balanced", or a mapping from some of `classes` to weights.

    `classes` are in the order of their indices. One that the mapping leaves out has weight 1.
    """
    option = spell(CLASS_WEIGHT.name)
    if class_weight is None:
        return ()
    if isinstance(class_weight, str) and class_weight == "balanced":
        return "balanced"
    if not isinstance(class_weight, Mapping):
        raise ValueError(
            f'{option} must be "balanced" or a mapping from classes to weights, '
            f"not {class_weight!r}"
        )
    names, weights = list(classes), [1.0] * len(classes)
    spelled = {str(each): each for each in names}  # the keys of JSON are always text
    for name, weight in class_weight.items():
        if (known := spelled.get(name, name)) not in names:
            there = ", ".join(map(repr, names))
            raise ValueError(f"{option} names the class {name!r}, but the classes are {there}")
        weights[names.index(known)] = _number(CLASS_WEIGHT, {CLASS_WEIGHT.name: weight}, spell)
    return tuple(weights) if set(weights) - {1.0} else ()


def ignored(options: Options, model: Model) -> list[str]:
    """The names of the given options that have no effect on this model."""
    used = {parameter.name for parameter in parameters_of(model)}
    if SIGMA.name in used:
        used.add(RBF_GAMMA.name)
    return [name for name in _given(options) if name in numbers() and name not in used]


def _given(options: Options) -> dict[str, object]:
    return {name: value for name, value in options.items() if value is not None}


def _number(parameter: Parameter, given: Options, spell: Spell) -> float:
    try:
        return parameter.checked(given[parameter.name])
    except ValueError as error:
        raise ValueError(str(error).replace(parameter.name, spell(parameter.name), 1)) from None


def _choices(given: Options, spell: Spell) -> dict[str, object]:
    for name, allowed in _CHOICES.items():
        if name in given and not (isinstance(given[name], str) and given[name] in allowed):
            raise ValueError(
                f"{spell(name)} must be one of {', '.join(allowed)}, not {given[name]!r}"
            )
    return {name: given[name] for name in _CHOICES if name in given}


def _switches(given: Options, spell: Spell) -> dict[str, object]:
    for name in _SWITCHES:
        if not isinstance(given.get(name, True), bool | np.bool_):
            raise ValueError(f"{spell(name)} must be True or False, not {given[name]!r}")
    return {name: bool(given[name]) for name in _SWITCHES if name in given}


def _params(given: Options, spell: Spell) -> dict[Parameter, float]:
    params = {
        each: _number(each, given, spell) for name, each in numbers().items() if name in given
    }
    if RBF_GAMMA in params:
        if SIGMA in params:
            raise ValueError(
                f"{spell(SIGMA.name)} and {spell(RBF_GAMMA.name)} both set the width of the "
                "kernel: give only one"
            )
        params[SIGMA] = math.sqrt(0.5) / math.sqrt(params.pop(RBF_GAMMA))
    return params


def _check_combination(model: Model, given: Options, spell: Spell) -> None:
    method = METHODS[model.method]
    if model.task not in method.tasks:
        able = ", ".join(name for name, other in METHODS.items() if model.task in other.tasks)
        raise ValueError(
            f"{method.name} cannot {model.task}: set {spell('method')} to one of {able}"
        )
    if "strategy" in given and model.strategy not in (offered := strategies(model.method)):
        raise ValueError(
            f"{method.name} has no {model.strategy}: set {spell('strategy')} to "
            f"{' or '.join(offered)}"
        )
    if KERNELS[model.kernel].explicit:
        return
    if not method.takes_kernels and ("kernel" in given or "method" in given):
        raise ValueError(
            f"{method.name} needs explicit features, which the {model.kernel} kernel does not "
            f"have: set {spell('kernel')} to {Linear.name}, and use {spell(FEATURES.name)} for "
            "a curved fit"
        )
    if method.takes_kernels and given.get(FEATURES.name, 1) != 1:
        raise ValueError(
            f"{spell(FEATURES.name)} goes with the {Linear.name} kernel only, not with "
            f"{model.kernel}"
        )


def _with_strength(model: Model, given: Options, spell: Spell) -> Model:
    named = [parametrisation for name, parametrisation in PARAMETRISATIONS.items() if name in given]
    if not named:
        return model
    if len(named) > 1:
        names = " and ".join(spell(parametrisation.name) for parametrisation in named)
        raise ValueError(f"{names} each set the regularisation strength: give only one")
    method, parametrisation = METHODS[model.method], named[0]
    if parametrisation not in method.parametrisations:
        strengths = (NU,) if method.fits_margin else method.parametrisations
        own = " or ".join(spell(other.name) for other in strengths)
        advice = f"use {own}" if own else "it has no regularisation strength"
        raise ValueError(f"{method.name} does not take {spell(parametrisation.name)}: {advice}")
    refuses_zero = parametrisation.allows_zero and not method.allows_zero
    checked = replace(parametrisation, allows_zero=False) if refuses_zero else parametrisation
    return replace(
        model, parametrisation=parametrisation.name, strength=_number(checked, given, spell)
    )
