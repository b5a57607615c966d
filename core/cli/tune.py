"""marginlab tune"""

import argparse
import json
from pathlib import Path

from marginlab.cli import console, data_options, grids, inputs
from marginlab.studies import tuning
from marginlab.studies.cross_validation import MOST_FOR_ALL_FOLDS

USAGE = "%(prog)s FILE --over NAME,NAME [--folds 5] [--json] [options]"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=data_options.FILE_HELP)
    parser.add_argument(
        "--over", required=True, metavar="NAME,NAME", help="one option or two, such as C,sigma"
    )
    parser.add_argument(
        "--balanced", action="store_true", help="minimise the mean of the classes' error rates"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    grids.add_options(parser)
    data_options.add_options(parser)


def run(given: argparse.Namespace) -> int:
    with console.recorded_warnings() as warnings:
        document = inputs.load(given.file, given).document
        inputs.warn_of_skipped_rows(given.file, document)
        task, size = document.model.task, len(document.points)
        if given.balanced and task != "classify":
            raise ValueError("--balanced is for classes, and this is a regression.")
        measures = (tuning.BALANCED, tuning.CV) if given.balanced else (tuning.CV,)
        grid = grids.searched(given, document, measures, "Tuning") if size else None
        if grid is None or (best := grid.best) is None:
            reason = tuning.NO_FOLD_FITS if size else "There are no points to fit."
            console.warn(f"{given.file}: {reason}")
            return console.NO_FIT
        if size > MOST_FOR_ALL_FOLDS:
            console.warn(grid.plan.folds.note(size))
        for each in grid.at_an_end():
            name = tuning.option_name(each)
            console.warn(f"The best {name} is at the end of its range. A better may lie beyond.")
    setting, folds = grid.setting(best), min(grid.plan.folds.count, size)
    errors = {measure: float(grid.values[measure][best]) for measure in measures}
    if given.json:
        found = {
            "best": {parameter.name: value for parameter, value in setting.items()},
            **{tuning.key_of(measure, task): value for measure, value in errors.items()},
            "folds": folds,
            "cells": grid.done.size,
            "warnings": warnings,
        }
        print(json.dumps(found))
        return console.FITTED
    options = " ".join(f"{parameter.option} {value:g}" for parameter, value in setting.items())
    print(f"Best of {grid.done.size:,} settings, by {folds} folds: {options}")
    for measure, value in errors.items():
        print(f"{tuning.title_of(measure, document.model)}: {value:.4g}")
    print("As the least of many, it flatters the fit. Only fresh points tell its error.")
    return console.FITTED
