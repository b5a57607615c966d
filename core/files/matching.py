"""Test points, read with the columns and the classes of the training points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from marginlab.dataset import SIGNS, Dataset
from marginlab.document import Document, Scene
from marginlab.files import classes, libsvm
from marginlab.files.choice import Choice, guess, settle_columns, with_likely_classes
from marginlab.files.classes import Class
from marginlab.files.errors import FileError, Listener, NeedsChoice, Remark, listed, quoted, unheard
from marginlab.files.importing import BY_THE_RULES, Signed, document_of
from marginlab.files.table import Table


@dataclass(frozen=True)
class Precedent:
    """How the training table was read, as far as its points do not show it."""

    choice: Choice  # settled
    names: tuple[str | None, ...]  # of all its columns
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
            tuple(column.numeric for column in table.columns),
            libsvm.features_of(table),
            tuple(each.name for each in found),
            table.sheet,
        )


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
    choice, places = precedent.choice, precedent.choice.columns
    found = _namesakes(table, [None if i is None else precedent.names[i] for i in places])
    agree = all(index in (None, place) for index, place in zip(found, places, strict=True))
    alike = precedent.numeric == tuple(column.numeric for column in table.columns)
    marked = [index for index, column in enumerate(table.columns) if column.role == "class"]
    is_nameless = not any(precedent.names) and not any(column.name for column in table.columns)
    label_fits = choice.label is None or marked in ([], [choice.label])
    if agree and alike and (chosen or is_nameless) and label_fits:
        return choice
    return replace(choice, x=found[0], y=found[1], label=found[2])


def to_test_document(
    table: Table,
    trained: Document,
    choice: Choice = BY_THE_RULES,
    precedent: Precedent | None = None,
    remark: Listener = unheard,
) -> Document:
    """Test points for a document: the columns of the same names, and the same two classes."""
    choice = settle_columns(table, _same_columns(table, trained, choice), remark)
    names = _class_names(trained.points)

    def signed(label: int) -> Signed:
        labels = classes.labels_of(table.columns[label], *(choice.classes or names))
        known = precedent.classes if precedent else None
        return labels, _signs(table, labels.classes, choice, names, known, remark)

    document = document_of(table, choice, signed, remark)
    for axis in set(document.points.dated) ^ set(trained.points.dated):
        which = "training" if axis in trained.points.dated else "test"
        raise FileError(f"Only the {which} points have dates as {'xy'[axis]}.")
    return document


def guess_test(table: Table, trained: Document, precedent: Precedent | None = None) -> Choice:
    """Like `guess`, but with the training points' columns and classes if the table has them."""
    choice = carried_over(precedent, table, chosen=True) if precedent else BY_THE_RULES
    try:
        choice = settle_columns(table, _same_columns(table, trained, choice))
    except NeedsChoice:
        choice = guess(table, trained.model.task)
    if choice.label is None:
        return choice
    names = _class_names(trained.points)
    found = classes.labels_of(table.columns[choice.label], *names).classes
    negative, positive = (next((c.text for c in found if c.is_called(n)), None) for n in names)
    if positive is None and negative is None:
        return with_likely_classes(table, replace(choice, positive=None, negative=None))
    return replace(choice, positive=positive, negative=negative)


def scene_as_test(scene: Scene, trained: Document) -> Document:
    """The points of a scene as test points, with its classes matched by name."""
    document = replace(scene.document, model=trained.model)
    points = document.points
    if trained.model.task == "regress" or points.classes == trained.points.classes:
        return document
    swapped = zip(points.classes, reversed(trained.points.classes), strict=True)
    if any(a and b and classes.key_of(a) == classes.key_of(b) for a, b in swapped):
        points = replace(points, labels=1 - points.labels, classes=points.classes[::-1])
        return replace(document, points=points)
    return document


def _same_columns(table: Table, trained: Document, choice: Choice) -> Choice:
    choice, points = replace(choice, task=trained.model.task), trained.points
    if any(index is not None for index in choice.columns):
        return choice
    x, y, label = _namesakes(table, [*points.columns, points.label_column])
    return replace(choice, x=x, y=y, label=label)


def _namesakes(table: Table, names: list[str | None]) -> list[int | None]:
    found = (table.named(name or "") for name in names)
    return [matches[0] if len(matches) == 1 else None for matches in found]


def _class_names(points: Dataset) -> list[str]:
    return [name or str(sign) for name, sign in zip(points.classes, SIGNS, strict=True)]


def _signs(
    table: Table,
    found: Sequence[Class],
    choice: Choice,
    names: Sequence[str],
    known: Sequence[str] | None,
    remark: Listener,
) -> list[int]:
    """Of each class `found`. `names` are the training points' two, `known` the training table's."""
    negative, positive = names
    sides = [
        None if positive == classes.rest_name(negative) else positive,
        None if negative == classes.rest_name(positive) else negative,
    ]
    named = [choice.positive, choice.negative] if choice.classes else sides
    signs = classes.chosen_signs(found, *named)
    is_absent = any(name and not any(each.is_called(name) for each in found) for name in named)
    if known is None and None in sides:  # any label may be one of the rest
        if is_absent:
            remark(Remark(f"No test point is {quoted(sides[0] or negative)}.", "classes"))
        return signs
    known = known or names
    # A class that the user has given a sign by name is no stranger.
    strangers = [c for c in found if not any(map(c.is_called, [*known, *choice.classes]))]
    if not strangers:
        return signs
    if (is_absent or not choice.classes) and (plain := _plain_signs(found, positive, negative)):
        return plain
    text = (
        f"The training points have the classes {listed(list(map(quoted, known)))}, "
        f"but the test points have {classes.listing(table, strangers)}."
    )
    is_mismatch = is_absent and (len(known) <= 2 or len(strangers) == len(found))
    if is_mismatch or (not choice.classes and None not in sides):
        raise NeedsChoice(text, "matching")
    remark(Remark(f"{text} Those {'count as the rest' if None in named else 'were left out'}."))
    return signs


def _plain_signs(found: Sequence[Class], positive: str, negative: str) -> list[int] | None:
    """Labels that are −1 and 1, as in a LIBSVM export, serve unless they contradict a name."""
    plain = [each.stated_sign or each.key[0] for each in found]
    pairs = zip(plain, classes.chosen_signs(found, positive, negative), strict=True)
    serve = all(sign in (-1, 1) and named in (0, sign) for sign, named in pairs)
    return [int(sign) for sign in plain] if serve else None
