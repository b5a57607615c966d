"""The commands that choose the class of new points, and that weigh points."""

from functools import partial

import numpy as np
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from marginlab.dataset import Dataset
from marginlab.gui.canvas.point_symbols import class_icon, class_name, listed_classes
from marginlab.gui.commands.registry import Menu
from marginlab.gui.dialogs.prompts import ask_numbers
from marginlab.gui.formats import menu_text, one_line, tip
from marginlab.gui.state import edits
from marginlab.gui.state.store import Store
from marginlab.gui.views.canvas import Canvas
from marginlab.regions import MOST_CLASSES
from marginlab.solvers.fit import uses_labels

# The commands and their classes: one set for two classes, and another for more.
OF_TWO = {"Class +1": 1, "Class −1": 0}
OF_MORE = {f"Class {label + 1}": label for label in range(MOST_CLASSES)}
_KEYS = "1234567890"
_TOOLBAR_LETTERS = 36  # that the names of three or more classes share


def has_choice_of_class(store: Store) -> bool:
    """Where the label is plotted upwards, the height of a click chooses it instead."""
    return uses_labels(store.document.model) and store.document.points.roles.up is not None


def on_offer(store: Store, canvas: Canvas) -> Dataset:
    """No points, but their classes, with the new one that the next click may start."""
    points = store.document.points
    return points.emptied().joined(Dataset.of(np.zeros(len(points.columns)), canvas.label))


def hint(store: Store, canvas: Canvas) -> str:
    """For the status bar, after what a tool that adds points does."""
    points = on_offer(store, canvas)
    if points.roles.up is None:
        return " A point's height chooses its class."
    if not has_choice_of_class(store):
        return ""
    if not points.is_multiclass:
        return " The right button adds the other class."
    other = one_line(class_name(points, canvas.other_label))
    return f" Number keys choose the class. The right button adds {other}."


def class_commands(menu: Menu, store: Store, canvas: Canvas) -> None:
    def add(name: str, label: int) -> QAction:
        choose, chosen = partial(canvas.set_label, label), lambda: canvas.label == label
        return menu.add(name, choose, checked=chosen)

    def add_class() -> None:
        canvas.set_label(len(store.document.points.classes))
        name = class_name(on_offer(store, canvas), canvas.label)
        canvas.session.done.emit(f"Click to add the first point of class {name}.")

    def refresh() -> None:
        points, labelled = on_offer(store, canvas), has_choice_of_class(store)
        state = points.classes, len(store.document.points.classes), labelled, store.theme
        if shown == [state]:
            return
        shown[:] = [state]
        count, offered = len(points.classes), OF_MORE if points.is_multiclass else OF_TWO
        for name, label in (OF_TWO | OF_MORE).items():
            action, exists = actions[name], name in offered and label < count
            action.setVisible(exists)
            action.setEnabled(exists and labelled)
            action.setShortcut(_KEYS[label] if exists else "")
            if exists:
                _describe(action, points, label, store)
        adding.setShortcuts([QKeySequence(key) for key in _KEYS[count:]])
        adding.setEnabled(labelled and len(store.document.points.classes) < MOST_CLASSES)

    shown: list[object] = []
    menu = Menu(menu.commands, menu.widget, [])  # the sheet of shortcuts has one line for all these
    actions = {name: add(name, label) for name, label in (OF_TWO | OF_MORE).items()}
    adding = menu.add("&Add Class", add_class, help="The next click starts a new class")
    menu.commands.icons |= {actions["Class +1"]: "positive", actions["Class −1"]: "negative"}
    menu.commands.rules.append(refresh)
    store.theme_changed.connect(refresh)


def _describe(action: QAction, points: Dataset, label: int, store: Store) -> None:
    name, count = class_name(points, label), len(points.classes)
    action.setToolTip(tip(f"Class {name} ({_KEYS[label]})\nWhat a left click adds. X switches"))
    action.setIconVisibleInMenu(False)  # it would hide the tick
    if points.is_multiclass:
        action.setText(menu_text(f"Class {name}"))
        action.setIcon(class_icon(label, store.theme, _KEYS[label]))
    action.setIconText(menu_text(name, 22 if count == 2 else max(4, _TOOLBAR_LETTERS // count)))


def list_labels(store: Store, menu: QMenu) -> None:
    """Fills a menu with the classes that the selection can be given."""
    points = store.document.points
    for label in listed_classes(points)[:MOST_CLASSES]:
        relabel = partial(edits.relabel_as, store, label)
        menu.addAction(
            class_icon(label, store.theme), menu_text(class_name(points, label)), relabel
        )
    if len(points.classes) < MOST_CLASSES:
        menu.addAction("A New Class", partial(edits.relabel_as, store, len(points.classes)))


def weight_commands(menu: Menu, store: Store) -> None:
    def selected() -> int:
        return len(store.selection)

    def ask() -> None:
        help = "It multiplies the loss of each selected point. Weight 2 is as two points in one."
        now = {"Weight": float(store.document.points.weights[store.selection[0]])}
        ask_numbers(menu.parent, "Set Weight", help, now, partial(edits.set_weight, store))

    menu.add("&Double the Weight", partial(edits.weigh, store, 2), "Ctrl+Up", enabled=selected)
    menu.add("&Halve the Weight", partial(edits.weigh, store, 0.5), "Ctrl+Down", enabled=selected)
    menu.add("&Set Weight…", ask, enabled=selected)
    reset = partial(edits.reset_weights, store)
    menu.add("&Reset All Weights", reset, enabled=lambda: store.document.points.is_weighted)
