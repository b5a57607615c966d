"""How the training table was read, so that another table can be read alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from marginlab.document import Document
from marginlab.files import classes, libsvm
from marginlab.files.choice import Choice
from marginlab.files.errors import Remark
from marginlab.files.importing import in_use
from marginlab.files.table import Table


@dataclass(frozen=True)
class Precedent:
    """How the training table was read, as far as its points do not show it."""

    choice: Choice  # settled
    names: tuple[str | None, ...]  # of all its columns
    titles: tuple[str, ...]
    numeric: tuple[bool, ...]
    features: range | None  # the indices of a LIBSVM file
    classes: tuple[str, ...]  # all in the label column, chosen or not
    sheet: str | None

    @staticmethod
    def of(table: Table, settled: Choice) -> "Precedent":
        found = []
        if settled.label is not None:
            found = classes.labels_of(table.columns[settled.label], *settled.classes).classes
        return Precedent(
            settled,
            tuple(column.name for column in table.columns),
            tuple(table.titles),
            tuple(column.numeric for column in table.columns),
            libsvm.features_of(table),
            tuple(each.name for each in found),
            table.sheet,
        )

    def sources(self, trained: Document) -> list[int] | None:
        """Which of the table's columns each of the points' came from, if they still show it."""
        names, used = trained.points.columns, in_use(self.choice)
        if len(names) == len(used):
            return used
        titles = iter(enumerate(self.titles))  # those kept beside them stand in the table's order
        found = [index for name in names for index in _next_called(name, titles)]
        return found if len(found) == len(names) else None

    def following(self, trained: Document) -> "Precedent":
        """With the columns that are plotted and fitted by now."""
        sources, roles = self.sources(trained), trained.points.roles
        x = y = inputs = None
        if sources:
            x, y = sources[roles.across], None if roles.up is None else sources[roles.up]
            if roles.inputs is not None or y is None:
                inputs = tuple(sources[each] for each in roles.inputs_for(trained.model.task))
        return replace(self, choice=replace(self.choice, x=x, y=y, inputs=inputs))

    def is_like(self, table: Table) -> bool:
        """Whether the table has numbers and words in the same places."""
        return self.numeric == tuple(column.numeric for column in table.columns)


def _next_called(name: str | None, titles: Iterator[tuple[int, str]]) -> list[int]:
    return next(([index] for index, title in titles if title == name), [])


def aligned(table: Table, precedent: Precedent | None) -> Table:
    """A LIBSVM table with the training table's features, of which it may never mention some."""
    own, wanted = libsvm.features_of(table), precedent.features if precedent else None
    if own is None or wanted is None or own == wanted:
        return table
    if len(own) == len(wanted):
        counts = f"count from {own.start} here, and from {wanted.start} in the training file"
        text = f"The features {counts}. They were matched in order."
        return table.remarking(Remark(text, "columns"))
    matched = libsvm.with_features(table, wanted)
    if own.start != wanted.start and (own.start < wanted.start or own.stop > wanted.stop):
        spans = f"{own[0]} to {own[-1]} here, and {wanted[0]} to {wanted[-1]} in the training file"
        text = f"The features are {spans}. They were matched by index."
        return matched.remarking(Remark(text, "columns"))
    return matched


def carried_over(precedent: Precedent, table: Table, *, chosen: bool) -> Choice:
    """The training columns in a test table: those of the same names, or else in the same places.

    Places count only if the user has `chosen` columns, or if neither table has names.
    """
    choice = precedent.choice
    inputs = () if choice.inputs is None else choice.fitted
    places = (*choice.columns, choice.weights, *inputs)
    found = namesakes(table, [None if i is None else precedent.names[i] for i in places])
    agree = all(index in (None, place) for index, place in zip(found, places, strict=True))
    marked = [index for index, column in enumerate(table.columns) if column.role == "class"]
    is_nameless = not any(precedent.names) and not any(column.name for column in table.columns)
    label_fits = choice.label is None or marked in ([], [choice.label])
    if agree and precedent.is_like(table) and (chosen or is_nameless) and label_fits:
        return choice
    x, y, label, weights, *matched = found
    return replace(choice, x=x, y=y, label=label, weights=weights, inputs=whole(matched))


def namesakes(table: Table, names: Sequence[str | None]) -> list[int | None]:
    """The one column of each name, where there is one."""
    found = (table.named(name) if name else [] for name in names)
    return [matches[0] if len(matches) == 1 else None for matches in found]


def whole(found: Sequence[int | None]) -> tuple[int, ...] | None:
    """The columns, if every one was found."""
    return tuple(i for i in found if i is not None) if found and None not in found else None
