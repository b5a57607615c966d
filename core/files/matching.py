"""Test points, read with the columns and the classes of the training points."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from marginlab.dataset import SIGNS, Dataset
from marginlab.document import Document, Scene
from marginlab.files import classes
from marginlab.files.choice import Choice, guess, settle_columns, with_likely_classes
from marginlab.files.classes import LEFT_OUT, Class, Sorting
from marginlab.files.coordinates import optional_coordinates
from marginlab.files.errors import FileError, Listener, NeedsChoice, Remark, unheard
from marginlab.files.importing import BY_THE_RULES, document_of, in_use
from marginlab.files.precedent import Precedent, carried_over, namesakes, whole
from marginlab.files.table import Table
from marginlab.solvers.arrays import Floats
from marginlab.solvers.fit import METHODS
from marginlab.wording import counted, listed, quoted


def to_test_document(
    table: Table,
    trained: Document,
    choice: Choice = BY_THE_RULES,
    precedent: Precedent | None = None,
    remark: Listener = unheard,
) -> Document:
    """Test points for a document: the columns of the same names, and the same classes.

    They are scored one for one, so they get no weights.
    """
    choice = replace(settled_like(table, trained, choice, remark), weights=None)
    known = precedent.classes if precedent else None
    document, kept = document_of(
        table, choice, lambda _: _sorting(table, choice, trained.points, known, remark), remark
    )
    read = dict(zip(in_use(choice), document.points.values.T, strict=True))
    used = [*choice.fitted, *([choice.y or 0] if choice.task == "regress" else [])]
    places = dict(zip(needed_columns(trained), used, strict=True))
    refuse_mixed_dates(table, trained.points, places, "test")
    columns = {place: read[index] for place, index in places.items()}
    for place, index in enumerate(same_columns(table, trained, precedent)):
        if place not in columns and index is not None:
            columns[place] = optional_coordinates(table, index, choice)[kept]
    values = _filled(columns, trained.points, remark)
    return replace(
        document, points=replace(document.points, values=values).named_like(trained.points)
    )


def guess_test(table: Table, trained: Document, precedent: Precedent | None = None) -> Choice:
    """Like `guess`, but with the training points' columns and classes if the table has them."""
    choice = BY_THE_RULES
    if precedent:
        choice = carried_over(precedent.following(trained), table, chosen=True)
    try:
        choice = settled_like(table, trained, choice, unheard)
    except NeedsChoice:
        choice = guess(table, trained.model.task)
    if trained.points.is_multiclass:
        return replace(choice, positive=None, negative=None, multiclass=True)
    if choice.label is None:
        return choice
    names = _class_names(trained.points)
    found = classes.labels_of(table.columns[choice.label], *names).classes
    negative, positive = (next((c.text for c in found if c.is_called(n)), None) for n in names)
    if positive is None and negative is None:
        return with_likely_classes(table, replace(choice, positive=None, negative=None))
    return replace(choice, positive=positive, negative=negative)


def scene_as_test(scene: Scene, trained: Document, remark: Listener = unheard) -> Document:
    """The points of a scene as test points, with its columns and classes matched by name."""
    own, wanted = scene.document.points, trained.points
    is_alike = len(own.columns) == len(wanted.columns) and own.roles == wanted.roles
    if not is_alike or (len(own.columns) > 2 and own.columns != wanted.columns):
        own = replace(own, values=_filled(scene_columns(scene, trained), wanted, remark))
    if trained.model.task == "regress":
        own = replace(own, labels=np.minimum(own.labels, len(wanted.classes) - 1))
    elif own.classes != wanted.classes:
        own = replace(own, labels=np.array(_places_of_classes(own, wanted))[own.labels])
    own = replace(own, weights=np.ones(len(own))).named_like(wanted)
    return Document(own, model=trained.model, skipped_rows=scene.document.skipped_rows)


def scene_columns(scene: Scene, trained: Document) -> dict[int, Floats]:
    """A scene's values for the training points' columns: by name, or else the inputs in order."""
    own, names = scene.document.points, trained.points.columns
    places = {
        k: own.columns.index(name) for k, name in enumerate(names) if name and name in own.columns
    }
    needed = needed_columns(trained)
    if not places.keys() >= set(needed):
        given = needed_columns(replace(scene.document, model=trained.model))
        if len(given) != len(needed):
            raise FileError(
                f"The fit uses {counted(len(needed), 'column')}, and this scene {len(given):,}."
            )
        places = dict(zip(needed, given, strict=True))
    return {place: own.values[:, index] for place, index in places.items()}


def needed_columns(trained: Document) -> list[int]:
    """The points' inputs, and then what a regression predicts."""
    roles, task = trained.points.roles, trained.model.task
    return [*roles.inputs_for(task), *roles.plotted[1:] * (task == "regress")]


def same_columns(table: Table, trained: Document, precedent: Precedent | None) -> list[int | None]:
    """For each of the points' columns, the table's of that name, or else in the same place."""
    found = _by_titles(table, trained.points.columns)
    if precedent and precedent.is_like(table) and all(index is None for index in found):
        return [*(precedent.sources(trained) or found)]
    return found


def refuse_mixed_dates(table: Table, points: Dataset, places: dict[int, int], kind: str) -> None:
    """`places` has the table's column for some of the points' columns."""
    for place, index in places.items():
        if table.columns[index].dated != (place in points.dated):
            which = "training" if place in points.dated else kind
            title = "xy"[place] if len(points.columns) == 2 else quoted(points.titles[place])
            raise FileError(f"Only the {which} points have dates as {title}.")


def lacking(table: Table, trained: Document, found: Sequence[int | None]) -> NeedsChoice:
    """The refusal of a table in which only these of the inputs were `found`."""
    points = trained.points
    names = [points.columns[k] for k in points.roles.inputs_for(trained.model.task)]
    absent = [quoted(name) for name, i in zip(names, found, strict=True) if name and i is None]
    need = f"the column{'s' * (len(absent) > 1)} {listed(absent)}"
    need = need if absent else counted(len(names), "input")
    return NeedsChoice(f"The fit needs {need}, but the columns are: {table.listing()}.", "inputs")


def _by_titles(table: Table, names: Sequence[str | None]) -> list[int | None]:
    """A column that had no name goes by its title, such as "column 3"."""
    titles = {title: index for index, title in enumerate(table.titles)}
    found = zip(names, namesakes(table, names), strict=True)
    untitled = {title: i for title, i in titles.items() if not table.columns[i].name}
    return [untitled.get(name or "") if index is None else index for name, index in found]


def settled_like(table: Table, trained: Document, choice: Choice, remark: Listener) -> Choice:
    """Settled, with a column for each input of the training points, in their order."""
    points, task = trained.points, trained.model.task
    roles, labelled = points.roles, METHODS[trained.model.method].labelled
    choice = replace(choice, task=task, labelled=labelled, multiclass=points.is_multiclass)
    found = _by_titles(table, points.columns)
    up, (label,) = (
        None if roles.up is None else found[roles.up],
        namesakes(table, [points.label_column]),
    )
    if all(index is None for index in choice.columns):
        choice = replace(choice, x=found[roles.across], y=up, label=label)
    named = [found[each] for each in roles.inputs_for(task)]
    if choice.inputs is not None or roles.is_slice(task) or roles.up is None:
        inputs = choice.inputs or whole(named)
        if inputs is None and roles.up is None and not roles.is_slice(task):
            inputs = whole([choice.x])
        if inputs is None and any(index is not None for index in named):
            raise lacking(table, trained, named)
        y = choice.y if task == "regress" else None
        choice = replace(choice, x=None, y=y, inputs=inputs or "all")
    # The one class that is kept may be all that a test table has, and need no label.
    asked = choice if labelled else replace(choice, positive=None, negative=None)
    settled = settle_columns(table, asked, remark)
    if len(settled.fitted) != len(named):
        raise lacking(table, trained, named)
    return replace(settled, positive=choice.positive, negative=choice.negative)


def _filled(columns: dict[int, Floats], trained: Dataset, remark: Listener) -> Floats:
    """(m, d). A value that the fit does not need, and the test points lack, is a typical one."""
    values = np.full((len(next(iter(columns.values()))), len(trained.columns)), np.nan)
    for place, column in columns.items():
        values[:, place] = column
    if not (absent := np.isnan(values)).any():
        return values
    titles = listed([quoted(trained.titles[k]) for k in np.flatnonzero(absent.any(axis=0))], most=5)
    text = f"Some test points lack {titles}, and get the training points' median there."
    remark(Remark(f"{text} A test error means little if the fit comes to use it."))
    return np.where(absent, trained.typical_row({}), values)


def _places_of_classes(own: Dataset, wanted: Dataset) -> list[int]:
    """For each of a scene's classes, the training points' class."""
    if not (own.is_multiclass or wanted.is_multiclass):
        swapped = zip(own.classes, reversed(wanted.classes), strict=True)
        is_swapped = any(a and b and classes.key_of(a) == classes.key_of(b) for a, b in swapped)
        return [1, 0] if is_swapped else [0, 1]
    keys = {classes.key_of(title): place for place, title in enumerate(wanted.class_titles)}
    places = [keys.get(classes.key_of(title), LEFT_OUT) for title in own.class_titles]
    if strangers := [own.class_titles[k] for k in np.unique(own.labels) if places[k] == LEFT_OUT]:
        raise FileError(_strange(wanted.class_titles, listed(list(map(quoted, strangers)))))
    return places


def _sorting(
    table: Table, choice: Choice, trained: Dataset, known: Sequence[str] | None, remark: Listener
) -> Sorting:
    assert choice.label is not None
    column = table.columns[choice.label]
    if trained.is_multiclass:
        labels = classes.labels_of(column, *trained.class_titles)
        return Sorting(
            labels, _places(table, labels.classes, trained.class_titles), trained.classes
        )
    names = _class_names(trained)
    labels = classes.labels_of(column, *(choice.classes or names))
    if choice.labelled or not trained.labels.all():
        return Sorting.by_signs(labels, _signs(table, labels.classes, choice, names, known, remark))
    only = choice.positive or trained.classes[1]  # one-class was fitted to this class alone
    return Sorting.by_signs(labels, [int(not only or c.is_called(only)) for c in labels.classes])


def _places(table: Table, found: Sequence[Class], names: Sequence[str]) -> list[int]:
    """Of each class `found`, its place among three or more `names`."""
    by_key = {classes.key_of(name): place for place, name in enumerate(names)}
    by_text = {name: place for place, name in enumerate(names)}
    places = [by_text.get(c.text, by_key.get(classes.key_of(c.text), LEFT_OUT)) for c in found]
    if LEFT_OUT not in places:
        return places
    are_words = all(word for _, word in by_key)
    if are_words and {each.key[0] for each in found} <= set(range(1, len(names) + 1)):
        return [int(each.key[0]) - 1 for each in found]  # as a LIBSVM export numbers them
    strangers = [each for each, place in zip(found, places, strict=True) if place == LEFT_OUT]
    raise NeedsChoice(_strange(names, classes.listing(table, strangers)), "matching")


def _strange(known: Sequence[str], strangers: str) -> str:
    return (
        f"The training points have the classes {listed(list(map(quoted, known)))}, "
        f"but the test points have {strangers}."
    )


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
    text = _strange(known, classes.listing(table, strangers))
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
