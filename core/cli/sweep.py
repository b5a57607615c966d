"""marginlab sweep"""

import argparse

import numpy as np

from marginlab import files
from marginlab.cli import console, data_options, grids, inputs
from marginlab.document import Document
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.studies import sweep
from marginlab.wording import quoted

USAGE = "%(prog)s FILE --over NAME[,NAME] -o OUT [options]"


def configure(parser: argparse.ArgumentParser) -> None:
    data_options.add_file_and_output(parser, (".csv", ".tsv"))
    parser.add_argument(
        "--over",
        required=True,
        metavar="NAME",
        help="an option, such as C, sigma or theta, or n; or two of the model's, such as C,sigma",
    )
    grids.add_options(parser)
    data_options.add_options(parser)


def run(given: argparse.Namespace) -> int:
    document = inputs.load(given.file, given).document
    inputs.warn_of_skipped_rows(given.file, document)
    if "," in given.over:
        return _over_two(given, document)
    choices = {each.option.removeprefix("--"): each for each in sweep.parameters(document)}
    if (parameter := choices.get(given.over.removeprefix("--").replace("_", "-"))) is None:
        raise ValueError(
            f"This model has no {quoted(given.over)} to sweep. Choose from {', '.join(choices)}."
        )
    if not len(document.points):
        console.warn(f"{given.file}: There are no points to fit.")
        return console.NO_FIT
    with inputs.naming(given.file), console.progress_line("Sweeping") as progress:
        result = sweep.sweep(document, parameter, progress, grids.folds_of(given))
    files.save_table(given.output, *result.table())
    if inexact := result.statuses.count("inexact"):
        console.warn(f"{inexact} of the {len(result.statuses)} fits are inexact.")
    if all(curve.empty for curve in (*result.errors, *result.bounds)):
        console.warn(f"{given.file}: No position has a fit ({result.statuses[-1]}).")
        return console.NO_FIT
    return console.FITTED


def _over_two(given: argparse.Namespace, document: Document) -> int:
    """The witness bound is left out: thousands of cells would take it hours."""
    if not len(document.points):
        console.warn(f"{given.file}: There are no points to fit.")
        return console.NO_FIT
    measures = "train", "cv", "test", "true", *(name for name in BOUNDS if name != WITNESS.name)
    grid = grids.searched(given, document, measures, "Sweeping")
    files.save_table(given.output, *grid.table())
    if inexact := np.count_nonzero(grid.statuses == "inexact"):
        console.warn(f"{inexact:,} of the {grid.statuses.size:,} fits are inexact.")
    if grid.best is None:
        console.warn(f"{given.file}: No position has a fit ({grid.statuses.flat[-1]}).")
        return console.NO_FIT
    return console.FITTED
