"""The options of the model and of the bounds, made from the tables that declare them."""

import argparse
import re
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from marginlab import options
from marginlab.analysis import is_multiclass
from marginlab.cli.console import warn
from marginlab.dataset import SIGNS, Dataset
from marginlab.document import Document
from marginlab.files.classes import key_of
from marginlab.files.importing import FIRST_MODELS
from marginlab.solvers.bounds.settings import SETTINGS
from marginlab.solvers.fit import METHODS, effective
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.model import Model, Task
from marginlab.solvers.multiclass import STRATEGIES
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter
from marginlab.wording import listed, quoted

_PAIR = re.compile(r"(.+?)=([^,=]*)(?:,|$)")  # a class may be called <=50K, or "Smith, J."


class _Ambiguous(argparse.Action):
    """Raises the refusal that the Python interface gives for the same name."""

    def __call__(self, *arguments: object, **keywords: object) -> None:
        options.model_from({self.dest: ""}, spell=_option)


def add_options(parser: argparse.ArgumentParser) -> None:
    model = parser.add_argument_group("model options")
    model.add_argument("--task", choices=get_args(Task), help="by default, the method's usual one")
    for name, table in (("method", METHODS), ("kernel", KERNELS)):
        text = f"{', '.join(table)} (default: {getattr(Model(), name)})"
        model.add_argument(f"--{name}", choices=list(table), metavar="NAME", help=text)
    text = f"for three or more classes: {', '.join(STRATEGIES)}"
    model.add_argument("--strategy", choices=STRATEGIES, metavar="NAME", help=text)
    text = "multiplies each class's loss: balanced, none, or NAME=V,..."
    model.add_argument("--class-weight", type=_class_weight, metavar="WEIGHTS", help=text)
    for parameter in (*options.numbers().values(), *PARAMETRISATIONS.values()):
        add_number(model, parameter)
    model.add_argument("--gamma", nargs="?", action=_Ambiguous, help=argparse.SUPPRESS)
    switch = argparse.BooleanOptionalAction
    model.add_argument("--offset", action=switch, help="fit b (default), or hold it at 0")
    model.add_argument("--standardize", action=switch, help="fit on z-scores, or not (default)")
    bounds = parser.add_argument_group("bound options")
    for parameter in SETTINGS.values():
        add_number(bounds, parameter)


def add_number(
    group: "argparse._ActionsContainer", parameter: Parameter, default: float | None = None
) -> None:
    def checked(text: str) -> float:
        try:
            value: object = float(text)
        except ValueError:
            value = text
        try:
            return parameter.checked(value)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error).replace(parameter.name, "it", 1)) from None

    last_word = parameter.name.rpartition("_")[2]
    usual = "" if default is None else f" (default: {default})"
    group.add_argument(
        parameter.option,
        type=checked,
        default=default,
        metavar=(parameter.symbol if parameter.symbol.isascii() else last_word).upper(),
        help=(parameter.help[0].lower() + parameter.help[1:] + usual).replace("%", "%%"),
    )


def task_of(given: argparse.Namespace) -> Task | None:
    """The task that the options name or imply, if any."""
    task: Task | None = given.task
    return task or (METHODS[given.method].default_task if given.method else None)


def first_model(given: argparse.Namespace, task: Task) -> Model:
    """The model for points that come with none."""
    return options.model_from(_options(given) | {"task": task}, FIRST_MODELS[task], _option)


def laid_over(document: Document, given: argparse.Namespace) -> Document:
    """The document with the options in place of its own settings."""
    chosen = _options(given)
    model = options.model_from(chosen, document.model, _option, len(document.points))
    for name in options.ignored(chosen, model):
        of_loss = any(name == p.name for each in METHODS.values() for p in each.loss.parameters)
        cause = model.method if of_loss else f"the {effective(model).kernel} kernel"
        warn(f"{_option(name)} has no effect with {cause}.")
    if given.strategy and not is_multiclass(document.points, model):
        warn("--strategy has no effect, as it is for a classifier of three or more classes.")
    if given.class_weight is not None:
        model = _with_class_weights(model, document.points, given.class_weight)
    bounds = options.bounds_from(chosen, document.bounds, _option)
    return replace(document, model=model, bounds=bounds)


def _class_weight(text: str) -> str | dict[str, float]:
    if text in ("balanced", "none"):
        return {} if text == "none" else text
    pairs = _PAIR.findall(text)
    if pairs and ",".join(map("=".join, pairs)) == text:
        with suppress(ValueError):
            return {name.strip(): float(weight) for name, weight in pairs}
    advice = f"give balanced, none, or NAME=V for some classes, as in cat=2,dog=1, not {text!r}"
    raise argparse.ArgumentTypeError(advice)


def _with_class_weights(model: Model, points: Dataset, asked: str | dict[str, float]) -> Model:
    method = METHODS[model.method]
    if model.task == "regress" or not method.labelled:
        cause = "in a regression" if model.task == "regress" else f"with {method.name}"
        warn(f"--class-weight has no effect {cause}. --weights gives each point a weight.")
        return model
    if method.hard:
        warn(f"--class-weight has no effect with {method.name}, which allows no loss.")
    by_index = asked if isinstance(asked, str) else {_class(points, k): v for k, v in asked.items()}
    indices = range(len(points.classes))
    return replace(model, class_weights=options.class_weights_from(by_index, indices, _option))


def _class(points: Dataset, name: str) -> int:
    """Its index. Names compare as labels do, and two classes also go by −1 and +1."""
    titles = points.class_titles
    if name in titles:
        return titles.index(name)
    keys = [*map(key_of, titles), *(() if points.is_multiclass else map(key_of, map(str, SIGNS)))]
    if key_of(name) not in keys:
        there = listed(list(map(quoted, titles)))
        raise ValueError(f"--class-weight names {quoted(name)}, but the classes are {there}.")
    return keys.index(key_of(name)) % len(titles)


def _options(given: argparse.Namespace) -> dict[str, object]:
    return {
        name: getattr(given, name) for name in (*options.model_options(), *options.BOUND_OPTIONS)
    }


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")
