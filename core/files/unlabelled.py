"""Points to be predicted: a table that has the fit's inputs, and needs no label."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

import numpy as np

from marginlab.document import Document, Scene
from marginlab.files import limits, matching
from marginlab.files.choice import Choice
from marginlab.files.content import Reading
from marginlab.files.coordinates import coordinates, optional_coordinates
from marginlab.files.dates import Order
from marginlab.files.errors import FileError, Listener, NeedsChoice, Remark, unheard
from marginlab.files.importing import BY_THE_RULES
from marginlab.files.inputs import all_inputs
from marginlab.files.numerals import Decimal, unguard_cell
from marginlab.files.precedent import Precedent, aligned, namesakes, whole
from marginlab.files.reading import read_file
from marginlab.files.table import Table
from marginlab.files.writing import Cell, point_columns
from marginlab.solvers.arrays import Floats, Progress
from marginlab.wording import listed, quoted

_ANSWERS = {
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "dates": (
        "Dates",
        {"day-first": "Day first: 31/01/2024", "month-first": "Month first: 01/31/2024"},
    ),
}


@dataclass(frozen=True, eq=False)
class Unlabelled:
    header: list[str]
    columns: list[Sequence[Cell]]  # the file's own, to be written again as they were
    values: Floats  # (rows, d), in the training points' columns; NaN where there is none
    remarks: tuple[Remark, ...] = ()


@dataclass(frozen=True)
class UnlabelledRequest:
    path: Path
    trained: Document
    precedent: Precedent | None = None
    answers: Mapping[str, str] = field(default_factory=dict)  # by what each Doubt was about


@dataclass(frozen=True)
class Doubt:
    """Something that the file leaves open."""

    about: str
    text: str
    title: str
    answers: Mapping[str, str]  # with the words for each


def read_unlabelled(request: UnlabelledRequest, progress: Progress) -> Unlabelled | Doubt:
    """As the window asks for it, in a worker."""
    said = request.answers
    remarks: list[Remark] = []
    content = read_file(request.path, Reading(said.get("sheet")), progress)
    if isinstance(content, Table):
        if content.sheets and "sheet" not in said:
            sheets = {name: name for name in content.sheets}
            return Doubt("sheet", "The file holds several tables.", "Sheet", sheets)
        content = aligned(content, request.precedent)
        remarks += content.remarks
    choice = Choice(
        decimal=cast(Decimal, said.get("decimal")), dates=cast(Order, said.get("dates"))
    )
    try:
        found = to_unlabelled(content, request.trained, choice, request.precedent, remarks.append)
    except NeedsChoice as question:
        if question.about not in _ANSWERS:
            raise
        return Doubt(question.about, str(question), *_ANSWERS[question.about])
    return replace(found, remarks=tuple(remarks))


def to_unlabelled(
    content: Scene | Table,
    trained: Document,
    choice: Choice = BY_THE_RULES,
    precedent: Precedent | None = None,
    remark: Listener = unheard,
) -> Unlabelled:
    """Every row is kept. Of the `choice`, only how to read numbers and dates counts."""
    if isinstance(content, Scene):
        header, columns = point_columns(content.document)
        found, count = matching.scene_columns(content, trained), len(content.document.points)
    else:
        limits.check_cells(len(content) * len(content.columns))
        header, count = content.titles, len(content)
        columns = [list(map(unguard_cell, column.cells())) for column in content.columns]
        found = _read(content, trained, choice, precedent, remark)
    values = np.full((count, len(trained.points.columns)), np.nan)
    for place, column in found.items():
        values[:, place] = column
    return Unlabelled(header, columns, values)


def _read(
    table: Table, trained: Document, choice: Choice, precedent: Precedent | None, remark: Listener
) -> dict[int, Floats]:
    """The inputs must be sound. The other columns serve if the fit comes to use them."""
    inputs = trained.points.roles.inputs_for(trained.model.task)
    places = _places(table, trained, inputs, precedent, remark)
    matching.refuse_mixed_dates(table, trained.points, {k: places[k] for k in inputs}, "new")
    found = {
        place: coordinates(table, index, choice, remark)
        if place in inputs
        else optional_coordinates(table, index, choice)
        for place, index in places.items()
    }
    if np.isnan([found[place] for place in inputs]).any(axis=0).all():
        raise FileError("No row has a value for every one of the inputs.")
    return found


def _places(
    table: Table,
    trained: Document,
    inputs: Sequence[int],
    precedent: Precedent | None,
    remark: Listener,
) -> dict[int, int]:
    """The table's column for each input, and for any other of the points' columns that it has."""
    points = trained.points
    named = namesakes(table, points.titles)
    if whole([named[place] for place in inputs]):
        return {place: index for place, index in enumerate(named) if index is not None}
    if any(named[place] is not None and points.columns[place] for place in inputs):
        raise matching.lacking(table, trained, [named[place] for place in inputs])
    places = _as_in_training(table, trained, precedent) if precedent else {}
    if not places.keys() >= set(inputs):
        places = dict(zip(inputs, _in_order(table, trained, len(inputs)), strict=True))
    if all(points.columns[place] and table.columns[places[place]].name for place in inputs):
        own = listed([quoted(table.title(places[place])) for place in inputs], most=4)
        wanted = listed([quoted(points.titles[place]) for place in inputs], most=4)
        remark(Remark(f"No column has an input's name, so {own} stood for {wanted}."))
    return places


def _as_in_training(table: Table, trained: Document, precedent: Precedent) -> dict[int, int]:
    """If the table is the training table's width, with or without its answers and weights."""
    choice, width = precedent.choice, len(precedent.names)
    answer = choice.y if choice.task == "regress" else choice.label
    for absent in ([], [answer], [answer, choice.weights]):
        left = [index for index in range(width) if index not in absent]
        if len(left) == len(table.columns):
            sources = enumerate(precedent.sources(trained) or ())
            return {place: left.index(index) for place, index in sources if index in left}
    return {}


def _in_order(table: Table, trained: Document, count: int) -> Sequence[int]:
    """All its columns of numbers, or else those that the rules find beside a label."""
    usable = [index for index, column in enumerate(table.columns) if column.role != "aside"]
    for found in (all_inputs(table, ()), usable):
        if len(found) == count:
            return found
    with suppress(NeedsChoice):
        return matching.settled_like(table, trained, BY_THE_RULES, unheard).fitted
    raise matching.lacking(table, trained, [None] * count)
