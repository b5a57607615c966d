"""From a file and the options that the commands share to a scene."""

import argparse
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from marginlab import files, guarantee, lessons
from marginlab.cli import columns, settings
from marginlab.cli.console import warn
from marginlab.document import Document, Scene
from marginlab.files import (
    Choice,
    Condition,
    FileError,
    NeedsChoice,
    Precedent,
    Reading,
    Remark,
    Table,
    limits,
)
from marginlab.files.errors import Question
from marginlab.files.importing import FIRST_MODELS
from marginlab.files.unlabelled import Unlabelled, to_unlabelled
from marginlab.solvers.fit import METHODS
from marginlab.solvers.model import Task
from marginlab.wording import counted, listed, quoted

STANDARD_INPUT = Path("-")

_TRAINING_OPTIONS = ("labels", "where")
_TABLE_OPTIONS = ("x", "y", "label", "positive", "negative", "decimal", "dates", "sheet", "header")
_ADVICE: dict[Question, str] = {
    "columns": "Name columns with --x, --y and --label. For y as a function of x, use --task "
    "regress.",
    "inputs": "Give the inputs the same names in both files, or the same places.",
    "label": "Say which with --label.",
    "target": "Say which with --target.",
    "classes": "Use --positive to set one class against the rest, and add --negative to keep only "
    "a pair. --label names the column.",
    "matching": "Spell the classes alike in both files, or leave rows out with --test-where.",
    "decimal": "Use --decimal point or --decimal comma.",
    "dates": "Use --dates day-first or --dates month-first.",
    "header": "Say whether the first row holds names with --header or --no-header.",
    "comments": "Say whether such lines are comments with --comments or --no-comments.",
    "encoding": "If names look wrong, give the right one with --encoding.",
    "rows": "--where 'COL!=VALUE' leaves rows out.",
}
_FURTHER_ADVICE: dict[Question, str] = {  # after a refusal
    "columns": " --columns takes any number of inputs, or all.",
    "classes": " --multiclass keeps all the classes.",
}


def load(path: Path, given: argparse.Namespace, usual_task: Task | None = "classify") -> Scene:
    """With no usual task, a table of two columns is regression unless an option says otherwise."""
    return _load(_Reader(given), path, usual_task)[0]


def load_with_points(
    path: Path, points: Path, given: argparse.Namespace
) -> tuple[Document, Unlabelled]:
    """The document to fit, and the rows of another file to predict."""
    reader = _Reader(given)
    scene, precedent = _load(reader, path, "classify")
    content = reader.read(points, given.points_sheet, "--points-sheet")
    if isinstance(content, Table):
        content = reader.prepared(points, files.aligned(content, precedent), None, None)
    choice = Choice(decimal=columns.MARKS.get(given.decimal), dates=given.dates)
    with naming(points):
        new = to_unlabelled(content, scene.document, choice, precedent, partial(_remark, points))
    return scene.document, new


def _load(reader: "_Reader", path: Path, usual_task: Task | None) -> tuple[Scene, Precedent | None]:
    given, precedent = reader.given, None
    has_test = given.test or given.test_sheet or given.test_where
    if given.test_labels and not has_test:
        raise ValueError("--test-labels needs test points. Give some with --test.")
    content = reader.read(path, given.sheet, "--sheet")
    if isinstance(content, Scene):
        with naming(path):
            scene = _from_scene(content, given)
    else:
        table = reader.prepared(path, content, given.labels, given.where)
        with naming(path):
            scene, precedent = _from_table(path, table, given, _task_of(given) or usual_task)
    if given.weights and METHODS[scene.document.model.method].hard:
        warn(f"--weights has no effect with {scene.document.model.method}, which allows no loss.")
    if not has_test:
        return scene, precedent
    test = _test_points(reader, path, scene.document, precedent)
    warn_of_skipped_rows(given.test or path, test)
    return replace(scene, document=replace(scene.document, test=test.points)), precedent


def _task_of(given: argparse.Namespace) -> Task | None:
    return settings.task_of(given) or (None if given.target is None else "regress")


def warn_of_skipped_rows(path: Path, document: Document) -> None:
    if document.skipped_rows:
        warn(f"{path}: {counted(document.skipped_rows, 'row')} skipped for a missing value.")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the file's name before a refusal, and the options that would settle it after."""
    try:
        yield
    except NeedsChoice as question:
        advice = _ADVICE[question.about] + _FURTHER_ADVICE.get(question.about, "")
        raise ValueError(f"{path}: {question}\n{advice}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _remark(path: Path, remark: Remark) -> None:
    warn(f"{path}: {remark.text}" + (f" {_ADVICE[remark.about]}" if remark.about else ""))


class _Reader:
    """Reads the files of one fit as the options say, and passes on the remarks about them."""

    def __init__(self, given: argparse.Namespace) -> None:
        self.given = given
        self._piped: bytes | None = None  # it can be had once, but may hold both sets of points

    def read(self, path: Path, sheet: str | None, option: str) -> Scene | Table:
        given = self.given
        reading = Reading(sheet, given.encoding, given.header, given.comments)
        with naming(path):
            content = self._content(path, reading)
            if isinstance(content, Scene):
                return content
            if given.header is None and _names_are_first_row(content, given):
                content = self._content(path, replace(reading, header=True))
                assert isinstance(content, Table)
        if content.sheet and content.sheets and sheet is None:
            others = listed([quoted(name) for name in content.sheets if name != content.sheet])
            warn(f"{path}: reading {quoted(content.sheet)}. With {option} there is also {others}.")
        if sheet is not None and content.sheet is None:
            warn(f"{path}: {option} has no effect, as the file has no sheets.")
        return content

    def prepared(
        self, path: Path, table: Table, labels: Path | None, where: list[Condition] | None
    ) -> Table:
        """With the labels of a second file, and only the wanted rows."""
        if labels:
            reading = Reading(encoding=self.given.encoding, header=self.given.header)
            with naming(labels):
                table = files.with_labels(table, partial(self._content, labels), reading)
        for remark in dict.fromkeys(table.remarks):
            _remark(path, remark)
        with naming(path):
            return files.filtered(table, where or [])

    def _content(self, path: Path, reading: Reading) -> Scene | Table:
        if built_in := lessons.data_set_called(path):
            return built_in.scene()
        if path != STANDARD_INPUT or not sys.stdin:
            return files.read_file(path, reading)
        if self._piped is None:
            self._piped = sys.stdin.buffer.read(limits.MAX_BYTES + 1)
        return files.read_bytes(self._piped, reading)


def _names_are_first_row(table: Table, given: argparse.Namespace) -> bool:
    """Whether a column is asked for by what can only be its first cell, as in --x 2019."""
    if any(column.name for column in table.columns) or len(table) < 2:
        return False
    first, count = table.preview(1)[0], len(table.columns)
    wanted = columns.names_asked_for(given)
    return any(name in first and name.isdecimal() and int(name) > count + 1 for name in wanted)


def _from_scene(scene: Scene, given: argparse.Namespace) -> Scene:
    unusable = _TRAINING_OPTIONS if given.test else (*_TRAINING_OPTIONS, *_TABLE_OPTIONS)
    for name in unusable:
        if getattr(given, name) is not None and name not in _of_scene(scene.document):
            raise FileError(
                f"--{name} chooses from a table, but this scene has its points already."
            )
    stored = scene.document
    if given.multiclass and not stored.points.is_multiclass:
        warn("--multiclass has no effect, as the scene has two classes.")
    own = _without(given, {*_TABLE_OPTIONS} - {*_of_scene(stored)})
    if given.target is not None and settings.task_of(given) is None:
        model = stored.model if stored.model.task == "regress" else FIRST_MODELS["regress"]
        own.method, own.task = model.method, model.task
    changed = settings.laid_over(stored, own)
    if columns.names_asked_for(own):
        changed = columns.laid_over(changed, own)
    is_same_plane = changed.points.roles.plotted == stored.points.roles.plotted
    layout = scene.layout if is_same_plane else replace(scene.layout, box=None)
    return Scene(guarantee.track(stored, changed), layout)


def _of_scene(document: Document) -> tuple[str, ...]:
    """The options that choose among a scene's own columns, and so not among a test table's."""
    plotted = ("x", "y") if len(document.points.columns) > 2 else ()
    return (*plotted, "columns", "target", "weights")


def _without(given: argparse.Namespace, names: Collection[str]) -> argparse.Namespace:
    return argparse.Namespace(**vars(given) | dict.fromkeys(names))


def _from_table(
    path: Path, table: Table, given: argparse.Namespace, task: Task | None
) -> tuple[Scene, Precedent]:
    model, remark = settings.first_model(given, task) if task else None, partial(_remark, path)
    choice = files.settle_columns(table, columns.choice_of(table, given, task), remark)
    document = files.to_document(table, choice, remark)
    document = replace(document, model=model or document.model)
    return Scene(settings.laid_over(document, given)), Precedent.of(table, choice)


def _test_points(
    reader: _Reader, training: Path, trained: Document, precedent: Precedent | None
) -> Document:
    given = reader.given
    path, sheet = given.test or training, given.test_sheet or (None if given.test else given.sheet)
    table = reader.read(path, sheet, "--test-sheet")
    if given.test is None and not _differs_from_training(table, given, precedent):
        raise ValueError(
            f"{path}: The test points would be the training points. Name those with --sheet or "
            "--where, or give another file with --test."
        )
    if isinstance(table, Scene):
        with naming(path):
            return files.scene_as_test(table, trained, partial(_remark, path))
    table, where = files.aligned(table, precedent), given.test_where
    is_same_table = given.test is None and precedent is not None and table.sheet == precedent.sheet
    labels = given.test_labels or (given.labels if is_same_table else None)
    table = reader.prepared(path, table, labels, where or _shared(path, table, given))
    with naming(path):
        if precedent is None:
            choice = columns.choice_of(
                table, _without(given, _of_scene(trained)), trained.model.task
            )
        else:
            chosen = bool(columns.names_asked_for(given))
            choice = files.carried_over(precedent, table, chosen=chosen)
        return files.to_test_document(table, trained, choice, precedent, partial(_remark, path))


def _differs_from_training(
    test: Scene | Table, given: argparse.Namespace, precedent: Precedent | None
) -> bool:
    if isinstance(test, Scene) or precedent is None:
        return False
    has_own_rows = given.where and given.test_where and given.where != given.test_where
    return test.sheet != precedent.sheet or bool(has_own_rows)


def _shared(path: Path, test: Table, given: argparse.Namespace) -> list[Condition]:
    """The conditions of --where whose columns the test table has too."""
    shared = []
    for condition in given.where or []:
        if condition.column.isdecimal() or test.named(condition.column):
            shared.append(condition)
        else:
            warn(f"{path}: --where has no effect, as there is no {quoted(condition.column)}.")
    return shared
