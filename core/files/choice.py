"""Which columns are the points: what the user said, completed by fixed rules."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from marginlab.files.classes import default_signs, labels_of
from marginlab.files.dates import Order
from marginlab.files.errors import Listener, NeedsChoice, counted, unheard
from marginlab.files.label_column import LABEL_NAMES, MOST_CLASSES, label_among, label_left_over
from marginlab.files.numerals import Decimal
from marginlab.files.table import Column, Table
from marginlab.solvers.model import Task

ROLES: dict[Task, tuple[str, ...]] = {"classify": ("x", "y", "label"), "regress": ("x", "y")}
GUESS_COLUMNS, GUESS_ROWS = 200, 2000


@dataclass(frozen=True)
class Choice:
    """None leaves a matter to the rules. Columns are indices into the table's, from 0."""

    task: Task | None = None
    x: int | None = None
    y: int | None = None
    label: int | None = None
    positive: str | None = None
    negative: str | None = None  # None beside a positive class: all the others
    decimal: Decimal | None = None
    dates: Order | None = None

    @property
    def columns(self) -> tuple[int | None, int | None, int | None]:
        return self.x, self.y, self.label

    @property
    def classes(self) -> list[str]:
        """Those that are named."""
        return [name for name in (self.positive, self.negative) if name is not None]


def settle_columns(table: Table, choice: Choice, remark: Listener = unheard) -> Choice:
    """The choice with its task and columns filled in, or NeedsChoice."""
    task = choice.task or _evident_task(table, choice)
    roles = ROLES[task]
    chosen = {role: index for role in roles if (index := getattr(choice, role)) is not None}
    if len(set(chosen.values())) < len(chosen):
        message = f"One column is chosen twice. The columns are: {table.listing()}."
        raise NeedsChoice(message, "columns")
    if table.target is not None and table.target not in chosen.values():
        chosen.setdefault(roles[-1], table.target)
    for rule in (_by_name, _by_mark, partial(_by_cells, choice.classes, remark), _by_order):
        if len(chosen) < len(roles):
            chosen |= rule(table, roles, chosen)
    if open_roles := [role for role in roles if role not in chosen]:
        raise _question(table, roles, open_roles)
    return replace(choice, task=task, x=chosen["x"], y=chosen["y"], label=chosen.get("label"))


def guess(table: Table, task: Task | None = None) -> Choice:
    """A likely choice, for a person to confirm. It is as complete as the table allows."""
    choice = _likely_columns(table, task)
    with suppress(NeedsChoice):
        settled = settle_columns(table, Choice(task))
        if task or settled.label is None or _looks_like_labels(table.columns[settled.label]):
            choice = settled
    return with_likely_classes(table, choice)


def with_likely_classes(table: Table, choice: Choice) -> Choice:
    if choice.label is None:
        return choice
    classes = labels_of(table.columns[choice.label]).classes
    if signs := default_signs(classes):
        sides = {sign: each.text for sign, each in zip(signs, classes, strict=True)}
        return replace(choice, positive=sides.get(1), negative=sides.get(-1))
    return replace(choice, positive=classes[0].text if classes else None)


def _evident_task(table: Table, choice: Choice) -> Task:
    if any(said is not None for said in (choice.label, choice.positive, choice.negative)):
        return "classify"
    plain = [column for column in table.columns if column.role in ("data", "class")]
    if len(plain) != 2:
        return "classify"
    has_spare = any(column.role == "spare" for column in table.columns)
    return "classify" if has_spare and _looks_like_labels(plain[-1]) else "regress"


def _free(table: Table, chosen: dict[str, int], wanted: int) -> list[int]:
    """The columns still to be given out."""
    free = [i for i, c in enumerate(table.columns) if c.role != "aside"]
    free = [i for i in free if i not in chosen.values()]
    return free if len(free) == wanted else [i for i in free if table.columns[i].role != "spare"]


def _by_name(table: Table, roles: tuple[str, ...], chosen: dict[str, int]) -> dict[str, int]:
    wanted = [role for role in roles if role not in chosen]
    found = {role: table.named(role) for role in wanted}
    if any(len(matches) != 1 or matches[0] in chosen.values() for matches in found.values()):
        return {}
    # Of x, y and z, any could be what a regression should predict.
    is_plain = len(_free(table, chosen, len(wanted))) == len(wanted) or table.named("label")
    settled = "label" in roles or chosen or is_plain
    return {role: matches[0] for role, matches in found.items()} if settled else {}


def _by_mark(table: Table, roles: tuple[str, ...], chosen: dict[str, int]) -> dict[str, int]:
    target = roles[-1]
    free = _free(table, chosen, len(roles) - len(chosen))
    marked = [index for index in free if table.columns[index].role == "class"]
    return {target: marked[0]} if target not in chosen and len(marked) == 1 else {}


def _by_cells(
    classes: list[str],
    remark: Listener,
    table: Table,
    roles: tuple[str, ...],
    chosen: dict[str, int],
) -> dict[str, int]:
    if "label" not in roles or "label" in chosen:
        return {}
    wanted = len(roles) - len(chosen)
    if len(free := _free(table, chosen, wanted)) == wanted:
        return {"label": label_among(table, free, classes, remark)}
    label = label_left_over(table, free, classes) if wanted == 1 else None
    return {} if label is None else {"label": label}


def _by_order(table: Table, roles: tuple[str, ...], chosen: dict[str, int]) -> dict[str, int]:
    wanted = [role for role in roles if role not in chosen]
    free = _free(table, chosen, len(wanted))
    if "label" not in roles:  # a regression runs along its dates
        free.sort(key=lambda index: not table.columns[index].dated)
    return dict(zip(wanted, free, strict=True)) if len(free) == len(wanted) else {}


def _question(table: Table, roles: tuple[str, ...], open_roles: list[str]) -> NeedsChoice:
    usable = sum(column.role != "aside" for column in table.columns)
    if usable < len(roles):
        need = "Classification needs x, y and a label" if len(roles) == 3 else "A fit needs x and y"
        message = f"{need}, but the table has {counted(usable, 'column')} of data: "
    else:
        *others, last = open_roles
        which = f"columns are {', '.join(others)} and {last}" if others else f"column is {last}"
        message = f"Choose which {which}. The columns are: "
    return NeedsChoice(f"{message}{table.listing()}.", "columns")


def _likely_columns(table: Table, task: Task | None) -> Choice:
    columns = dict(enumerate(table.columns))
    offered = [i for i, c in columns.items() if i < GUESS_COLUMNS or c.role == "class"]
    offered = [i for i in offered if columns[i].role != "aside"] or offered
    variety = {i: len(set(columns[i].cells(GUESS_ROWS))) for i in offered}

    def as_label(index: int) -> tuple[bool, bool, bool, int]:
        is_named = (columns[index].name or "").lower() in LABEL_NAMES
        return columns[index].role == "class", is_named, variety[index] == 2, index

    def as_axis(index: int) -> tuple[bool, bool, bool]:
        column = columns[index]
        is_identifier = (column.name or "").lower().split(" ")[-1] in ("id", "index", "no", "nr")
        is_text = not (column.numeric or column.dated)
        return is_text, is_identifier or column.role == "spare", variety[index] <= 10

    labels = [i for i in offered if task == "classify" or _looks_like_labels(columns[i])]
    wants_label = task != "regress" and labels and len(offered) > 2
    label = max(labels, key=as_label) if wants_label else None
    axes = sorted(sorted((i for i in offered if i != label), key=as_axis)[:2])
    x, y = [*axes, None, None][:2]
    return Choice(task or ("regress" if label is None else "classify"), x, y, label)


def _looks_like_labels(column: Column) -> bool:
    distinct = set(column.cells(GUESS_ROWS))
    if len(distinct) > MOST_CLASSES or not column.numeric:
        return len(distinct) <= (2 if column.dated else MOST_CLASSES)
    numbers = column.numbers()
    return bool(np.array_equal(numbers, numbers.round(), equal_nan=True))
