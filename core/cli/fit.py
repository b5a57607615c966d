"""marginlab fit"""

import argparse
import glob
import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from marginlab import extras, report
from marginlab.analysis import Analysis, analyse
from marginlab.cli import console, data_options, inputs
from marginlab.dataset import Dataset
from marginlab.evaluation import message_of
from marginlab.report.text import number
from marginlab.solvers.bounds import rounded_up
from marginlab.solvers.multiclass import Fitted
from marginlab.witnessing import witnessed
from marginlab.wording import printable

USAGE = "%(prog)s FILE... [options] [--json]"

_HEADER = ("status", "n", "skipped", "objective", "margin", "train", "test", "leading bound")
_WIDTHS = (13, 7, 7, 11, 11, 9, 9, 0)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=data_options.FILE_HELP)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each file")
    data_options.add_options(parser)


def run(given: argparse.Namespace) -> int:
    paths = list(_expanded(given.files))
    if len(paths) > 1:
        return _run_many(paths, given)
    if given.json:
        results, status = _results(paths[0], given)
        print(json.dumps(results, allow_nan=False))
        return status
    analysis = _analysed(paths[0], given)
    print(report.results_text(analysis, extras.unit_ball(analysis)), end="")
    return exit_status(paths[0], analysis.document.points, analysis.fit, told=True)


def exit_status(path: Path, points: Dataset, fit: Fitted, *, told: bool = False) -> int:
    """Warns of an inexact fit, and of there being none unless the output has `told` why."""
    if fit.status == "inexact" or not (fit.has_fit or told):
        console.warn(f"{path}: {fit.status}: {message_of(points, fit)}")
    return console.FITTED if fit.has_fit else console.NO_FIT


def _expanded(names: list[str]) -> Iterator[Path]:
    """The shells of Windows leave *.csv to the program."""
    for name in names:
        is_pattern = ("*" in name or "?" in name) and not os.path.lexists(name)
        matches = sorted(glob.glob(name)) if is_pattern else []  # noqa: PTH207
        yield from map(Path, matches or [name])


def _analysed(path: Path, given: argparse.Namespace) -> Analysis:
    document = inputs.load(path, given).document
    with inputs.naming(path):
        return witnessed(analyse(replace(document, pinned=None)))


def _run_many(paths: list[Path], given: argparse.Namespace) -> int:
    names = [printable(str(path), 1000) for path in paths]
    width = max(4, *map(len, names))
    if not given.json:
        print(_row("file".ljust(width), _HEADER))
    worst = console.FITTED
    for path, name in zip(paths, names, strict=True):
        try:
            if given.json:
                results, status = _results(path, given)
                line = json.dumps({"file": str(path), **results})
            else:
                analysis = _analysed(path, given)
                line, status = (
                    _row(name.ljust(width), _cells(analysis)),
                    exit_status(path, analysis.document.points, analysis.fit),
                )
        except Exception as error:
            status, message = console.explain(error)
            console.warn(message)
            refusal = {"file": str(path), "status": "error", "message": message}
            line = json.dumps(refusal) if given.json else _row(name.ljust(width), ("error",))
        print(line, flush=True)
        worst = max(worst, status)
    return worst


def _results(path: Path, given: argparse.Namespace) -> tuple[dict[str, object], int]:
    """The entries of the JSON, and the exit status."""
    with console.recorded_warnings() as warnings:
        analysis = _analysed(path, given)
        status = exit_status(path, analysis.document.points, analysis.fit)
    return report.results(analysis, extras.unit_ball(analysis)) | {"warnings": warnings}, status


def _row(name: str, cells: tuple[str, ...]) -> str:
    return "  ".join([name, *map(str.ljust, cells, _WIDTHS)]).rstrip()


def _cells(analysis: Analysis) -> tuple[str, ...]:
    document, fit, scores = analysis.document, analysis.fit, analysis.scores
    start = fit.status, str(len(document.points)), str(document.skipped_rows)
    if not fit.has_fit:
        return start
    margin = analysis.solution.margin if document.model.task == "classify" else None
    numbers = (fit.objective, 6), (margin, 6), (scores.train, 4), (scores.test, 4)
    bound, leading = analysis.bounds[analysis.leading], "-"
    if bound.value is not None:
        marks = [analysis.leading, analysis.guarantee_status.of(analysis.leading).word]
        marks += ["vacuous"] * bound.vacuous
        leading = f"{rounded_up(bound.value)} ({', '.join(marks)})"
    return *start, *("-" if v is None else number(v, digits) for v, digits in numbers), leading
