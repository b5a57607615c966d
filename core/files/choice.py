"""Which columns are the points: what the user said, completed by fixed rules."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from marginlab.files.classes import default_signs, labels_of
from marginlab.files.dates import Order
from marginlab.files.errors import Listener, NeedsChoice, Question, unheard
from marginlab.files.inputs import all_inputs, label_beside, remark_on_units, target_beside
from marginlab.files.label_column import (
    GUESS_ROWS,
    LABEL_NAMES,
    is_two_valued,
    label_among,
    label_left_over,
    looks_like_labels,
)
from marginlab.files.numerals import Decimal
from marginlab.files.table import Table
from marginlab.solvers.model import Task
from marginlab.wording import counted

ROLES: dict[Task, tuple[str, ...]] = {"classify": ("x", "y", "label"), "regress": ("x", "y")}
GUESS_COLUMNS = 200


@dataclass(frozen=True)
class Choice:
    """None leaves a matter to the rules. Columns are indices into the table's, from 0.

    x and y are the columns that are plotted, and y is what a regression predicts. Once settled, a
    classifier has no y only if it has one input.
    """

    task: Task | None = None
    x: int | None = None
    y: int | None = None
    label: int | None = None
    positive: str | None = None
    negative: str | None = None  # None beside a positive class: all the others
    decimal: Decimal | None = None
    dates: Order | None = None
    inputs: tuple[int, ...] | Literal["all"] | None = None  # those fitted; None: those plotted
    weights: int | None = None
    multiclass: bool = False  # keep all the classes, unless `positive` or `negative` names one
    labelled: bool = True  # False for one-class: it needs no label, and `positive` keeps one class
    keep_others: bool = False  # the points get the table's other numeric columns too

    @property
    def columns(self) -> tuple[int | None, int | None, int | None]:
        return self.x, self.y, self.label

    @property
    def fitted(self) -> tuple[int, ...]:
        """The inputs of a settled choice."""
        plotted = (self.x,) if self.task == "regress" else (self.x, self.y)
        chosen = self.inputs if isinstance(self.inputs, tuple) else plotted
        return tuple(index for index in chosen if index is not None)

    @property
    def classes(self) -> list[str]:
        """Those that are named."""
        return [name for name in (self.positive, self.negative) if name is not None]


def settle_columns(table: Table, choice: Choice, remark: Listener = unheard) -> Choice:
    """The choice with its task and columns filled in, or NeedsChoice."""
    table = table.without(choice.weights)
    choice = replace(choice, task=choice.task or _evident_task(table, choice))
    if choice.task == "regress":
        choice = replace(choice, label=None)
    _refuse_twice(table, *choice.columns, choice.weights)
    if choice.labelled or choice.label is not None or choice.classes:
        settled = _with_columns(table, choice, remark)
    else:
        settled = _with_any_label(table, choice)
    if choice.inputs == "all":
        remark_on_units(table, settled.label, remark)
    _refuse_twice(table, *settled.columns, settled.weights)
    target = settled.y if settled.task == "regress" else settled.label
    _refuse_twice(table, *settled.fitted, target, settled.weights)
    return settled


def guess(table: Table, task: Task | None = None) -> Choice:
    """A likely choice, for a person to confirm. It is as complete as the table allows."""
    choice = _likely_columns(table, task)
    with suppress(NeedsChoice):
        settled = settle_columns(table, Choice(task))
        if task or settled.label is None or looks_like_labels(table.columns[settled.label]):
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
    if choice.label is not None or choice.classes or choice.multiclass or not choice.labelled:
        return "classify"
    plain = [column for column in table.columns if column.role in ("data", "class")]
    if len(plain) != 2:
        return "classify"
    if any(not column.numeric and is_two_valued(column) for column in plain):
        return "classify"
    has_spare = any(column.role == "spare" for column in table.columns)
    return "classify" if has_spare and looks_like_labels(plain[-1]) else "regress"


def _refuse_twice(table: Table, *columns: int | None) -> None:
    chosen = [index for index in columns if index is not None]
    if len(set(chosen)) < len(chosen):
        message = f"One column is chosen twice. The columns are: {table.listing()}."
        raise NeedsChoice(message, "columns")


def _with_columns(table: Table, choice: Choice, remark: Listener) -> Choice:
    if choice.inputs is not None:
        return _with_inputs(table, _with_target(table, choice, remark))
    return _with_one_input(table, choice) or _in_plane(
        table, choice, ROLES[choice.task or "classify"], remark
    )


def _with_any_label(table: Table, choice: Choice) -> Choice:
    """For a method that needs no label. A column that plainly is one is still no input."""
    usable = [i for i, column in enumerate(table.columns) if column.role != "aside"]
    with suppress(NeedsChoice):
        settled = _with_columns(table, choice, unheard)
        column = table.columns[settled.label or 0]
        is_stated = column.role == "class" or (column.name or "").lower() in LABEL_NAMES
        if looks_like_labels(column) and (len(usable) > 2 or is_stated or not column.numeric):
            return settled
    if choice.inputs is None and len(usable) > 1:
        return _in_plane(table, choice, ("x", "y"), unheard)
    return _with_inputs(table, replace(choice, inputs=choice.inputs or "all"))


def _with_target(table: Table, choice: Choice, remark: Listener) -> Choice:
    """With the label, or the y of a regression, that the inputs leave."""
    inputs = choice.inputs if isinstance(choice.inputs, tuple) else ()
    if choice.task == "regress":
        y = target_beside(table, inputs, remark) if choice.y is None else choice.y
        choice = replace(choice, y=y)
    elif choice.label is None:
        choice = replace(choice, label=label_beside(table, inputs, choice.classes, remark))
    if (choice.y if choice.task == "regress" else choice.label) is None:
        role: Question = "target" if choice.task == "regress" else "label"
        message = f"Choose which column is the {role}. The columns are: {table.listing()}."
        raise NeedsChoice(message, role)
    return choice


def _with_inputs(table: Table, choice: Choice) -> Choice:
    """With the inputs spelled out, and the first of them plotted unless others are."""
    inputs, target = choice.inputs, choice.y if choice.task == "regress" else choice.label
    if not isinstance(inputs, tuple):
        inputs = tuple(all_inputs(table, [target]))
    if not inputs:
        message = f"There is no column of numbers to be an input: {table.listing()}."
        raise NeedsChoice(message, "columns")
    others = (index for index in inputs if index not in (choice.x, choice.y))
    x = next(others, inputs[0]) if choice.x is None else choice.x
    y = next(others, None) if choice.y is None else choice.y
    return replace(choice, inputs=inputs, x=x, y=y)


def _with_one_input(table: Table, choice: Choice) -> Choice | None:
    """If the table is two columns, of which one holds the classes."""
    usable = [i for i, column in enumerate(table.columns) if column.role != "aside"]
    is_open = choice.y is None and choice.x in (None, *usable) and choice.label in (None, *usable)
    if choice.task != "classify" or len(usable) != 2 or not is_open:
        return None
    free = [i for i in usable if i != choice.x and choice.label in (None, i)]
    if choice.label is None:
        is_said = choice.classes or choice.multiclass or not choice.labelled
        could_be = looks_like_labels if is_said else is_two_valued
        columns = {i: table.columns[i] for i in free}
        words = [i for i, c in columns.items() if not (c.numeric or c.dated)]
        marked = [i for i, c in columns.items() if c.role == "class"]
        free = [i for i in marked or words or free if could_be(columns[i])]
    if not free:
        return None
    x = next(index for index in usable if index != free[-1])
    return replace(choice, x=x, label=free[-1], inputs=(x,))


def _in_plane(table: Table, choice: Choice, roles: tuple[str, ...], remark: Listener) -> Choice:
    chosen = {role: index for role in roles if (index := getattr(choice, role)) is not None}
    if table.target is not None and table.target not in chosen.values():
        chosen.setdefault(roles[-1], table.target)
    for rule in (_by_name, _by_mark, partial(_by_cells, choice.classes, remark), _by_order):
        if len(chosen) < len(roles):
            chosen |= rule(table, roles, chosen)
    if open_roles := [role for role in roles if role not in chosen]:
        raise _question(table, roles, open_roles)
    return replace(choice, x=chosen["x"], y=chosen["y"], label=chosen.get("label"))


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

    labels = [i for i in offered if task == "classify" or looks_like_labels(columns[i])]
    wants_label = task != "regress" and labels and len(offered) > 2
    label = max(labels, key=as_label) if wants_label else None
    axes = sorted(sorted((i for i in offered if i != label), key=as_axis)[:2])
    x, y = [*axes, None, None][:2]
    return Choice(task or ("regress" if label is None else "classify"), x, y, label)
