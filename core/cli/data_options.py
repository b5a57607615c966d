"""The arguments that name a command's files, and that choose the data from them."""

import argparse
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from marginlab.cli import columns, settings
from marginlab.files import (
    Condition,
    FileError,
)
from marginlab.files.dates import ORDERS

FILE_HELP = "data, a scene, a built-in data set such as penguins, or - for standard input"
_COLUMNS = ("x", "y", "label")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("data options").add_argument
    rows = partial(add, metavar="COL=VALUE", type=_condition, action="append")
    switch = argparse.BooleanOptionalAction
    for name in _COLUMNS:
        add(f"--{name}", metavar="COL", help=f"the {name} column, by name or number")
    add("--columns", metavar="A,B,...", help="the inputs, one or more, or all")
    add("--target", metavar="COL", help="the column that a regression predicts")
    add("--weights", metavar="COL", help="the column that multiplies each point's loss")
    add("--multiclass", action="store_true", help="keep all the classes")
    add("--positive", metavar="VALUE", help="the class that is +1")
    add("--negative", metavar="VALUE", help="the class that is -1")
    add("--labels", metavar="FILE", type=Path, help="labels or targets in a file, row for row")
    rows("--where", help="keep only those rows, or with != the others; may be repeated")
    add("--sheet", metavar="NAME", help="a sheet by name or number, or arrays by name: X,y")
    add("--test", metavar="FILE", type=Path, help="points to score and never fit")
    add("--test-labels", metavar="FILE", type=Path, help="like --labels, for the test points")
    rows("--test-where", help="like --where, for the test points; alone, of the same file")
    add("--test-sheet", metavar="NAME", help="like --sheet, for them; alone, of the same file")
    add("--header", action=switch, help="whether the first row holds names")
    add("--comments", action=switch, help="whether a line such as #1,2,3 is a comment")
    add("--encoding", metavar="NAME", help="Python's name for the text's encoding")
    add("--decimal", choices=columns.MARKS, help="the decimal mark")
    add("--dates", choices=ORDERS, help="how to read 01/02/2024")
    settings.add_options(parser)


def _condition(text: str) -> Condition:
    try:
        return Condition.parse(text)
    except FileError as error:
        raise argparse.ArgumentTypeError(str(error).rstrip(".")) from None


def add_file_and_output(parser: argparse.ArgumentParser, extensions: Collection[str]) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=FILE_HELP)
    add_output(parser, extensions)


def add_output(parser: argparse.ArgumentParser, extensions: Collection[str]) -> None:
    kind, text = output_type(extensions), ", ".join(extensions)
    parser.add_argument("-o", "--output", type=kind, required=True, metavar="OUT", help=text)


def output_type(extensions: Collection[str]) -> Callable[[str], Path]:
    def checked(name: str) -> Path:
        if Path(name).suffix.lower() not in extensions:
            raise argparse.ArgumentTypeError(f"{name} must end in one of {', '.join(extensions)}")
        return Path(name)

    return checked
