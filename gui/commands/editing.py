"""The Edit and Points menus."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QKeySequence

from marginlab.document import Document
from marginlab.gui.canvas.tools import TOOLS, Tool
from marginlab.gui.commands.opening import Opening
from marginlab.gui.commands.registry import Menu
from marginlab.gui.commands.saving import Saving
from marginlab.gui.dialogs.forms import ask_note, ask_numbers
from marginlab.gui.panels.population import PopulationPanel
from marginlab.gui.state import edits
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import Store
from marginlab.gui.views.canvas import Canvas
from marginlab.gui.views.host import ViewHost
from marginlab.solvers.fit import METHODS
from marginlab.studies import edits as transforms

Standard = QKeySequence.StandardKey
_ANY_IN_VIEW = 1e-9


def edit_menu(
    menu: Menu, store: Store, opening: Opening, saving: Saving, canvas: Canvas, host: ViewHost
) -> None:
    def travel(step: Callable[[], None]) -> None:
        before = store.document.points
        step()
        if store.document.points is not before:
            canvas.reveal(_ANY_IN_VIEW)

    def name_steps() -> None:
        history = store.workspace.history
        undo.setText(f"&Undo {history.undoText()}".strip())
        redo.setText(f"&Redo {history.redoText()}".strip())
        undo.setEnabled(history.canUndo() or store.gesture is not None)
        redo.setEnabled(history.canRedo())

    def set_note(title: str, note: str) -> None:
        store.edit("Change Note", replace(store.document, title=title, note=note))

    undo = menu.add("&Undo", partial(travel, store.undo), Standard.Undo, icon="undo")
    redo = menu.add(
        "&Redo", partial(travel, store.redo), Standard.Redo, "Ctrl+Shift+Z", icon="redo"
    )
    menu.commands.rules.append(name_steps)
    menu.separate()
    menu.add("&Copy Points", saving.copy_points, Standard.Copy, icon="copy")
    menu.add("&Paste Points", opening.paste, Standard.Paste)
    menu.add("Copy &Figure", lambda: saving.copy_figure(canvas.page()), "Ctrl+Shift+C")
    menu.add(
        "Copy Teaching &View", lambda: saving.copy_figure(host.page()), enabled=lambda: host.views
    )
    menu.add("Copy Resul&ts", saving.copy_results)
    menu.add("Copy as P&ython", saving.copy_python, "Ctrl+Shift+P")
    menu.separate()
    menu.add("Select &All", partial(edits.select_all, store), Standard.SelectAll)
    menu.add(
        "Re&label Selection",
        partial(edits.relabel, store),
        "L",
        enabled=lambda: len(store.selection) and store.classifies,
    )
    menu.add(
        "&Delete Selection",
        partial(edits.delete, store),
        "Del",
        "Backspace",
        enabled=lambda: len(store.selection),
    )
    menu.add(
        "Cl&ear",
        partial(edits.clear, store),
        "Ctrl+L",
        icon="clear",
        help="Remove every point",
        enabled=lambda: len(store.document.points) + len(store.document.test),
    )
    menu.separate()
    menu.add(
        "Title and &Note…",
        lambda: ask_note(menu.parent, store.document.title, store.document.note, set_note),
    )


def points_menu(menu: Menu, session: Session, canvas: Canvas, population: PopulationPanel) -> None:
    _tools(menu, session.store, canvas)
    menu.separate()
    _sampling(menu, session.store, population)
    menu.separate()
    _transforms(menu, session, canvas)


def _tools(menu: Menu, store: Store, canvas: Canvas) -> None:
    def is_chosen(tool: Tool) -> bool:
        return canvas.tool is tool

    def set_label(label: int) -> None:
        canvas.label = label

    for tool in TOOLS.values():
        menu.add(
            tool.title,
            partial(canvas.set_tool, tool),
            tool.key,
            icon=tool.name,
            help=tool.help,
            checked=partial(is_chosen, tool),
        )
    menu.add(
        "Snap to &Grid",
        lambda: canvas.set_snap(not canvas.snap),
        "G",
        icon="snap",
        checked=lambda: canvas.snap,
    )
    menu.separate()

    def add_class(title: str, icon: str, label: int) -> None:
        menu.add(
            title,
            partial(set_label, label),
            icon=icon,
            help="What a left click adds. X switches",
            enabled=lambda: store.classifies,
            checked=lambda: canvas.label == label,
        )

    add_class("Class +1", "positive", 1)
    add_class("Class −1", "negative", 0)
    menu.add(
        "S&witch Class", lambda: set_label(1 - canvas.label), "X", enabled=lambda: store.classifies
    )


def _sampling(menu: Menu, store: Store, population: PopulationPanel) -> None:
    def split(percent: float, seed: float) -> None:
        if not 0 <= percent < 100 or not seed.is_integer():
            raise ValueError("The share must be from 0 to below 100, and the seed a whole number.")
        store.edit(
            "Hold Out Test Points", transforms.split(store.document, percent / 100, int(seed))
        )

    help = "Test points are scored and never fitted. The seed alone decides which they are."
    fields = {"Share of the points, in %": 30, "Seed": 0}
    menu.add(
        "&Resample",
        population.resample,
        "R",
        icon="resample",
        help="Draw a new sample from the population",
        enabled=lambda: store.document.provenance,
    )
    menu.add(
        "Use My &Drawing as the Population",
        population.use_drawing,
        enabled=lambda: len(store.document.points) > 1,
    )
    menu.add(
        "&Hold Out Test Points…",
        partial(ask_numbers, menu.parent, "Hold Out Test Points", help, fields, split),
        enabled=lambda: len(store.document.points) > 1,
    )
    menu.add(
        "Remove &Test Points",
        partial(edits.remove_test_points, store),
        enabled=lambda: len(store.document.test),
    )


def _transforms(menu: Menu, session: Session, canvas: Canvas) -> None:
    store, runner = session.store, session.runner

    def apply(name: str, transform: Callable[..., Document], *amounts: float) -> None:
        store.edit(name, transform(store.document, *amounts))
        canvas.reveal()

    def keep_support() -> None:
        if runner.current and runner.analysis and runner.analysis.solution.has_fit:
            store.edit(
                "Keep Only Support Vectors", transforms.only_support_vectors(runner.analysis)
            )
        else:
            session.notice.emit("There is no fit to take the support vectors from.")

    def has_points() -> int:
        return len(store.document.points)

    menu.add(
        "&Keep Only Support Vectors",
        keep_support,
        "K",
        enabled=lambda: has_points() and METHODS[store.document.model.method].has_support,
    )
    menu.add("&Centre", partial(apply, "Centre", transforms.centred), enabled=has_points)
    for name, transform, help, fields in (
        ("Shift", transforms.shifted, "Move every point.", {"Add to x": 1, "Add to y": 0}),
        (
            "Scale",
            transforms.scaled,
            "Stretch about the origin.",
            {"Multiply x by": 2, "Multiply y by": 2},
        ),
    ):
        ask = partial(ask_numbers, menu.parent, name, help, fields, partial(apply, name, transform))
        menu.add(f"{name}…", ask, enabled=has_points)
