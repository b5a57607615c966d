"""Points as text that reads back to the same numbers and names, and saving it atomically."""

import csv
import io
import itertools
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from marginlab.dataset import SIGNS, Dataset
from marginlab.document import Document, Scene
from marginlab.files import classes, dates, numerals
from marginlab.files.errors import FileError
from marginlab.files.numerals import guard_cell, guard_heading
from marginlab.files.scene import scene_to_text
from marginlab.solvers.arrays import Floats
from marginlab.solvers.fit import METHODS
from marginlab.wording import counted

Cell = str | float | None

_HELD_OPEN = "another program has it open. Close it there, or choose another name"


@dataclass(frozen=True)
class Writer:
    """A format that a scene can be saved in."""

    title: str
    text: Callable[[Scene], str]
    keeps_everything: bool = False  # the others hold only the training points


def table_text(header: Sequence[str], rows: Iterable[Sequence[Cell]], separator: str = ",") -> str:
    """CSV or TSV with every digit, in which no text can run as a spreadsheet formula."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(guard_heading(_one_line(name)) for name in header)
    writer.writerows(map(_cell_text, row) for row in rows)
    return stream.getvalue()


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """As TSV if the name ends in .tsv, and otherwise as CSV."""
    write_text(path, table_text(header, rows, "\t" if path.suffix.lower() == ".tsv" else ","))


def point_columns(document: Document) -> tuple[list[str], list[Sequence[Cell]]]:
    """The header and the columns of the points, in the data's own words.

    What is predicted follows the other columns, and the weights come last if there are any.
    """
    points, (header, order) = document.points, point_header(document)
    columns: list[Sequence[Cell]] = [_column_cells(points, index) for index in order]
    if len(header) > len(order):
        texts = _class_texts(points)
        columns.append([texts[label] for label in points.labels.tolist()])
    if points.is_weighted:
        header.append(weight_heading(header))
        columns.append(points.weights.tolist())
    return header, columns


def point_header(document: Document) -> tuple[list[str], list[int]]:
    """The headings up to the weights', and which column is under each but the label's."""
    order = _column_order(document)
    return _headings(document, order), order


def weight_heading(header: Sequence[str]) -> str:
    return distinct(["weight"], header)[0]


def distinct(names: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """The names, with a number after any that an earlier one or one of `taken` has too."""
    seen, found = {name.casefold() for name in taken}, []
    for name in names:
        numbered = (name if k == 1 else f"{name} ({k})" for k in itertools.count(1))
        found.append(next(each for each in numbered if each.casefold() not in seen))
        seen.add(found[-1].casefold())
    return found


def points_text(document: Document, separator: str = ",") -> str:
    header, columns = point_columns(document)
    return table_text(header, zip(*columns, strict=True), separator)


def libsvm_text(document: Document) -> str:
    """Zeros are written out, so that no feature can vanish."""
    points, task = document.points, document.model.task
    inputs, targets = points.problem(task)
    if task == "classify" and points.is_multiclass:
        targets = _class_numbers(points)[points.labels]
    return "".join(map(_libsvm_line, inputs.tolist(), targets.tolist()))


WRITERS = {
    ".mlab": Writer("Marginlab scene", scene_to_text, keeps_everything=True),
    ".csv": Writer("Comma-separated values", lambda scene: points_text(scene.document)),
    ".tsv": Writer("Tab-separated values", lambda scene: points_text(scene.document, "\t")),
    ".libsvm": Writer("LIBSVM", lambda scene: libsvm_text(scene.document)),
}


def writer_for(path: Path) -> Writer:
    if writer := WRITERS.get(path.suffix.lower()):
        return writer
    raise FileError(f"Could not save {path}: its name must end in one of {', '.join(WRITERS)}.")


def left_out(scene: Scene, path: Path) -> str | None:
    """A sentence about the test points, if saving the scene there leaves them out."""
    if not (count := len(scene.document.test)) or writer_for(path).keeps_everything:
        return None
    return (
        f"{path.name} holds the training points only, and not the {counted(count, 'test point')}."
    )


def unwritten(scene: Scene, path: Path) -> str | None:
    """A sentence about the weights and the unused columns, if the format has no place for them."""
    points, task = scene.document.points, scene.document.model.task
    unused = len(points.columns) - len(points.roles.inputs_for(task)) - (task == "regress")
    lost = ["the weights"] * points.is_weighted
    lost += [f"the {counted(unused, 'column')} that the fit does not use"] * (unused > 0)
    if not lost or writer_for(path) is not WRITERS[".libsvm"]:
        return None
    return f"{path.name} has no place for {' or '.join(lost)}. A .csv or a .mlab has."


def only_test_points(scene: Scene) -> Scene:
    return Scene(Document(scene.document.test, model=scene.document.model))


def save(scene: Scene, path: Path) -> None:
    """Atomically, in the format that the extension names."""
    write_text(path, writer_for(path).text(scene))


def _libsvm_line(inputs: list[float], target: float) -> str:
    pairs = (f"{index}:{numerals.spell(value)}" for index, value in enumerate(inputs, 1))
    return f"{numerals.spell(target)} {' '.join(pairs)}\n"


def _column_order(document: Document) -> list[int]:
    roles, width = document.points.roles, len(document.points.columns)
    if width == len(roles.plotted):
        return list(roles.plotted)
    is_regression = document.model.task == "regress"
    return sorted(range(width), key=lambda index: is_regression and index == roles.up)


def _headings(document: Document, order: Sequence[int]) -> list[str]:
    """Of the columns, and of the label if the fit or the points have any use for one."""
    points, task = document.points, document.model.task
    usual = [f"x{k + 1}" for k in range(len(order))] if len(order) > 2 else ["x", "y"][: len(order)]
    names = [points.columns[index] for index in order]
    if task == "regress" and points.roles.up is not None:
        usual[-1] = "y"
    elif METHODS[document.model.method].labelled or any(points.classes) or not points.labels.all():
        names, usual = [*names, points.label_column], [*usual, "label"]
    header = [_one_line(name or "") or role for name, role in zip(names, usual, strict=True)]
    folded = [name.casefold() for name in header]
    if len(order) == 2 and sorted(folded) == sorted(usual) and folded != usual:
        # They would be read back swapped.
        return [f"{name} (as {role})" for name, role in zip(header, usual, strict=True)]
    return header


def _column_cells(points: Dataset, index: int) -> Sequence[Cell]:
    values: list[float] = points.values[:, index].tolist()
    if index in points.dated and None not in (moments := list(map(dates.moment, values))):
        return [dates.spell(each) for each in moments if each]
    return values


def _class_texts(points: Dataset) -> list[str]:
    """The classes' names, with their signs added where reading back would get those wrong."""
    if points.is_multiclass:
        names = [_one_line(title) for title in points.class_titles]
        return distinct([f"class {n}" if numerals.is_missing_label(n) else n for n in names])
    named = zip(SIGNS, points.classes, strict=True)
    texts = {sign: _one_line(name or "") or str(sign) for sign, name in named}
    if _read_back_alike(texts, points.signs):
        return list(texts.values())
    return [text + classes.SIGN_SUFFIXES[sign] for sign, text in texts.items()]


def _class_numbers(points: Dataset) -> Floats:
    """Three or more classes keep their names if those are numbers, and else count from 1."""
    numbers = np.array([classes.key_of(title)[0] for title in points.class_titles])
    are_numbers = np.isfinite(numbers).all() and len(set(numbers)) == len(numbers)
    return numbers if are_numbers else np.arange(1.0, len(numbers) + 1)


def _read_back_alike(texts: dict[int, str], labels: Floats) -> bool:
    signs = sorted(np.unique(labels).astype(int).tolist(), key=lambda s: classes.key_of(texts[s]))
    found = [classes.Class(texts[sign], 1, 0) for sign in signs]
    lost = any(
        numerals.is_missing_label(each.text)
        or each.stated_sign
        or (numerals.parse_bare(each.text) is not None and each.key[1])  # a class called "inf"
        for each in found
    )
    differ = len({each.key for each in found}) == len(found)
    return not lost and differ and classes.default_signs(found) == signs


def _one_line(name: str) -> str:
    return " ".join(name.replace("\0", "").splitlines()).strip()


def _cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return guard_cell(cell)
    return "" if cell is None else numerals.spell(float(cell))


def write_bytes(path: Path, data: bytes) -> None:
    """Leaves either the old file or the new one, never a part of either."""
    try:
        target = Path(os.path.realpath(path))  # a link keeps pointing at the file
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device cannot be replaced; a folder fails here
        else:
            _replace(target, data)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        if isinstance(error, FileNotFoundError):
            cause = "its folder does not exist"
        whole = " The old file is unchanged." if os.path.isfile(path) else ""  # noqa: PTH113
        raise FileError(f"Could not save {path}: {cause[:1].lower()}{cause[1:]}.{whole}") from None


def write_text(path: Path, text: str) -> None:
    # An unpaired surrogate becomes \ud800, which JSON and Python read back as it was.
    write_bytes(path, text.encode("utf-8", "backslashreplace"))


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("the file is read-only")
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        _rename(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _rename(draft: Path, target: Path) -> None:
    # On Windows a virus scanner or an indexer may hold either file for a moment.
    for pause in (0.05, 0.1, 0.2):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    try:
        draft.replace(target)
    except PermissionError as error:
        if os.name != "nt":
            raise
        # Windows says only "access denied", though the draft shows that the folder can be written.
        raise PermissionError(_HELD_OPEN) from error
