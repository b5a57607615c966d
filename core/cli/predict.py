"""marginlab predict"""

import argparse
import os
from pathlib import Path

from marginlab import files
from marginlab.analysis import fitted
from marginlab.cli import console, data_options, fit, inputs
from marginlab.report.predictions import inputs_of, prediction_table
from marginlab.wording import counted

USAGE = "%(prog)s FILE POINTS -o OUT [options]"


def configure(parser: argparse.ArgumentParser) -> None:
    data_options.add_file_and_output(parser, (".csv", ".tsv"))
    parser.add_argument("points", type=Path, metavar="POINTS", help="they need no labels")
    parser.add_argument("--points-sheet", metavar="NAME", help="like --sheet, for POINTS")
    data_options.add_options(parser)


def run(given: argparse.Namespace) -> int:
    if os.path.realpath(given.output) == os.path.realpath(given.file):
        raise ValueError(f"The predictions would replace {given.file}. Give -o another name.")
    document, new = inputs.load_with_points(given.file, given.points, given)
    inputs.warn_of_skipped_rows(given.file, document)
    with inputs.naming(given.file):
        found = fitted(document, document.model, None)
    if (status := fit.exit_status(given.file, document.points, found)) != console.FITTED:
        return status
    with console.progress_line("Predicting") as progress:
        files.save_table(given.output, *prediction_table(new, document.points, found, progress))
    if missed := int((~inputs_of(new, document.points, found)[1]).sum()):
        console.warn(
            f"{given.points}: {counted(missed, 'row')} not predicted, for a missing value."
        )
    return status
