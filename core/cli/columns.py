"""What the options say about columns and classes: of a table, or of a scene's points."""

import argparse
import csv
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from marginlab.dataset import Dataset, Roles
from marginlab.document import Document
from marginlab.files import Choice, FileError, Table
from marginlab.files.column import NumberColumn
from marginlab.files.coordinates import weights_in
from marginlab.files.errors import unheard
from marginlab.files.numerals import Decimal
from marginlab.solvers.fit import METHODS
from marginlab.solvers.model import Task
from marginlab.wording import quoted

NAMING = ("x", "y", "label", "target", "weights", "columns")  # the options that name columns
MARKS: dict[str, Decimal] = {"point": ".", "comma": ","}
ALL = "all"


def choice_of(table: Table, given: argparse.Namespace, task: Task | None) -> Choice:
    labelled = given.method is None or METHODS[given.method].labelled
    _refuse_contradictions(given, task, labelled)
    x, y, label, weights = (
        None if name is None else table.find(name)
        for name in (given.x, given.y or given.target, given.label, given.weights)
    )
    choice = Choice(task, x, y, label, given.positive, given.negative)
    choice = replace(choice, decimal=MARKS.get(given.decimal), dates=given.dates)
    choice = replace(choice, weights=weights, multiclass=given.multiclass, labelled=labelled)
    if given.columns is None:
        return choice
    if given.columns == ALL:
        return replace(choice, inputs="all")
    inputs = _found(table, given.columns)
    for option, index in {"x": x, "y": None if task == "regress" else y}.items():
        if index is not None and index not in inputs:
            raise FileError(
                f"Beside --columns, --{option} says which of them to plot, and "
                f"{quoted(table.title(index))} is not one. What to predict is --label or --target."
            )
    return replace(choice, inputs=inputs)


def names_asked_for(given: argparse.Namespace) -> list[str]:
    named = [getattr(given, option) for option in NAMING]
    return [name for each in named if each is not None for name in _parted(each)]


def laid_over(document: Document, given: argparse.Namespace) -> Document:
    """A scene's points with other inputs, plotted columns, target or weights."""
    points, task = document.points, document.model.task
    table = _as_table(points)
    choice = choice_of(table, given, task)
    if choice.weights is not None:
        everywhere = np.ones(len(points), dtype=bool)
        points = replace(points, weights=weights_in(table, choice, everywhere, unheard))
    roles = _roles(points, choice)
    if len(set(roles.plotted)) < len(roles.plotted) or (
        task == "regress" and roles.up in (roles.inputs or ())
    ):
        raise FileError(f"One column is chosen twice. The columns are: {table.listing()}.")
    return replace(document, points=replace(points, roles=roles))


def _roles(points: Dataset, choice: Choice) -> Roles:
    """The stored ones where the choice is silent, but with inputs on both axes if it has any."""
    old, is_regression = points.roles, choice.task == "regress"
    target = (old.up if choice.y is None else choice.y) if is_regression else None
    usable = [k for k in range(len(points.columns)) if k not in (target, choice.weights)]
    inputs = tuple(usable) if choice.inputs == "all" else choice.inputs
    if inputs is None and old.inputs is not None:
        inputs = tuple(k for k in old.inputs if k != target) or None
    offered = (choice.inputs and inputs) or [k for k in range(len(points.columns)) if k != target]
    stored = old.plotted if choice.x is None else old.plotted[::-1]
    spare = [k for k in dict.fromkeys((*stored, *offered)) if k in offered]
    others = (k for k in spare if k not in (choice.x, choice.y))
    across = next(others, old.across) if choice.x is None else choice.x
    up = target if is_regression else choice.y
    if up is None and not is_regression and (choice.inputs or old.up is not None):
        up = next(others, None)
    roles = Roles(across, up, inputs)
    return roles if roles.is_slice(choice.task or "classify") else replace(roles, inputs=None)


def _as_table(points: Dataset) -> Table:
    titled = zip(points.titles, points.values.T, strict=True)
    columns = tuple(NumberColumn(values, name=title) for title, values in titled)
    return Table(columns, np.arange(1, len(points) + 1), unit="point")


def _found(table: Table, wanted: str) -> tuple[int, ...]:
    """Of a list such as a,b,5-8. A name wins over a range."""
    found: list[int] = []
    for name in [wanted] if table.named(wanted) else _parted(wanted):
        if (ends := re.fullmatch(r"(\d+)-(\d+)", name)) and not table.named(name):
            first, last = sorted(map(table.find, ends.groups()))
            found += range(first, last + 1)
        else:
            found.append(table.find(name))
    if not found:
        raise FileError(f"--columns needs at least one of the columns: {table.listing()}.")
    return tuple(found)


def _parted(names: str) -> Sequence[str]:
    """At commas, except within double quotes."""
    cells = next(csv.reader([" ".join(names.splitlines())], skipinitialspace=True), [])
    return [cell.strip() for cell in cells if cell.strip()]


def _refuse_contradictions(given: argparse.Namespace, task: Task | None, labelled: bool) -> None:
    said = [name for name in ("positive", "negative") if getattr(given, name) is not None]
    if task == "regress":
        for name in (
            ["label"] * (given.label is not None) + said + ["multiclass"] * given.multiclass
        ):
            raise FileError(
                f"Regression fits y as a function of x, and has no use for --{name}. "
                "To fit the labels, add --task classify."
            )
    elif given.target is not None:
        raise FileError(
            "--target is what a regression predicts, and this is a classification. Name the "
            "classes with --label, or choose a method such as ridge or svr."
        )
    if given.target is not None and given.y is not None:
        raise FileError("--y and --target both name what is predicted: give only one.")
    if given.multiclass and said:
        raise FileError(
            f"--multiclass keeps all the classes, and --{said[0]} makes two of them: give only "
            "one. --where 'COL!=VALUE' leaves a class out."
        )
    if not labelled and given.negative is not None:
        raise FileError(
            f"{given.method} learns from one class and has no --negative. --positive keeps one."
        )
