"""What `tune` and `sweep` share: the folds, and the grid of positions."""

import argparse

from marginlab.cli import console, inputs
from marginlab.document import Document
from marginlab.studies import tuning
from marginlab.studies.cross_validation import USUAL_FOLDS, Folds


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("cross-validation")
    count, seed = USUAL_FOLDS.count, USUAL_FOLDS.seed
    group.add_argument("--folds", type=int, default=count, metavar="K", help=f"default {count}")
    group.add_argument(
        "--fold-seed", type=int, default=seed, metavar="N", help="deal the folds another way"
    )
    group.add_argument(
        "--detail",
        choices=tuning.DETAILS,
        default="full",
        help="of a grid: about 20 or 50 positions of each slider, or all of them (the default)",
    )


def folds_of(given: argparse.Namespace) -> Folds:
    if given.folds < 2:
        raise ValueError(f"--folds must be 2 or more, not {given.folds}.")
    return Folds(given.folds, given.fold_seed)


def searched(
    given: argparse.Namespace, document: Document, measures: tuple[str, ...], title: str
) -> tuning.Grid:
    over = tuning.named(document, given.over.split(","))
    plan = tuning.Plan(over, measures, folds_of(given), given.detail)
    with inputs.naming(given.file), console.progress_line(title) as progress:
        return tuning.search(document, plan, progress=progress)
