"""The Edit and Points menus."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QKeySequence

from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.gui.canvas.tools import TOOLS, Tool
from marginlab.gui.commands import classes
from marginlab.gui.commands.opening import Opening
from marginlab.gui.commands.registry import Menu
from marginlab.gui.commands.saving import Saving
from marginlab.gui.dialogs.prompts import ask_note, ask_numbers
from marginlab.gui.panels.population import PopulationPanel
from marginlab.gui.state import edits
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import Store
from marginlab.gui.views.canvas import Canvas
from marginlab.gui.views.host import ViewHost
from marginlab.solvers.fit import METHODS, uses_labels
from marginlab.studies import edits as transforms

Standard = QKeySequence.StandardKey
_ANY_IN_VIEW = 1e-9  # as a share of the points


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

    def select_all() -> None:
        store.select(np.arange(len(store.document.points)))

    def selected() -> int:
        return len(store.selection)

    def relabels() -> bool:
        return uses_labels(store.document.model) and selected() > 0

    def any_points() -> int:
        return len(store.document.points) + len(store.document.test)

    back, forward = partial(travel, store.undo), partial(travel, store.redo)
    undo = menu.add("&Undo", back, Standard.Undo, icon="undo")
    redo = menu.add("&Redo", forward, Standard.Redo, "Ctrl+Shift+Z", icon="redo")
    menu.commands.rules.append(name_steps)
    menu.separate()
    menu.add("&Copy Points", saving.copy_points, Standard.Copy, icon="copy")
    menu.add("&Paste Points", opening.paste, Standard.Paste)
    menu.add("Copy &Figure", partial(saving.copy_figure, canvas.page), "Ctrl+Shift+C")
    copy_views = partial(saving.copy_figure, host.page)
    menu.add("Copy Teaching &View", copy_views, enabled=lambda: host.views)
    menu.add("Copy Resul&ts", saving.copy_results)
    menu.add("Copy as P&ython", saving.copy_python, "Ctrl+Shift+P")
    menu.add("Copy as sci&kit-learn", saving.copy_sklearn, help="The call that makes the same fit")
    menu.separate()
    menu.add("Select &All", select_all, Standard.SelectAll)
    delete, clear = partial(edits.delete, store), partial(edits.clear, store)
    menu.add(
        "Re&label Selection", lambda: edits.relabel(store, canvas.label), "L", enabled=relabels
    )
    menu.changing_submenu("Relabel A&s", partial(classes.list_labels, store))
    menu.commands.rules.append(lambda: menu.commands.menus["Relabel As"].setEnabled(relabels()))
    menu.add("&Delete Selection", delete, "Del", "Backspace", enabled=selected)
    menu.add("Cl&ear", clear, "Ctrl+L", icon="clear", help="Remove every point", enabled=any_points)
    menu.separate()
    menu.add("Title and &Note…", partial(ask_note, menu.parent, store))


def points_menu(menu: Menu, session: Session, canvas: Canvas, population: PopulationPanel) -> None:
    _tools(menu, session.store, canvas)
    menu.separate()
    _sampling(menu, session.store, population)
    menu.separate()
    _transforms(menu, session, canvas)


def _tools(menu: Menu, store: Store, canvas: Canvas) -> None:
    def add_tool(tool: Tool) -> None:
        choose, chosen = partial(canvas.set_tool, tool), lambda: canvas.tool is tool
        menu.add(tool.title, choose, tool.key, icon=tool.name, help=tool.help, checked=chosen)

    for tool in TOOLS.values():
        add_tool(tool)
    menu.add("Snap to &Grid", canvas.toggle_snap, "G", icon="snap", checked=lambda: canvas.snap)
    menu.separate()
    classes.class_commands(menu, store, canvas)
    chooses = partial(classes.has_choice_of_class, store)
    menu.add("S&witch Class", lambda: canvas.set_label(canvas.other_label), "X", enabled=chooses)
    classes.weight_commands(menu.submenu("W&eights"), store)


def _sampling(menu: Menu, store: Store, population: PopulationPanel) -> None:
    def split(percent: float, seed: float) -> None:
        if not 0 <= percent < 100 or not seed.is_integer():
            raise ValueError("The share must be from 0 to below 100, and the seed a whole number.")
        store.edit(title, transforms.split(store.document, percent / 100, int(seed)))

    def sampled() -> bool:
        return store.document.provenance is not None

    def several() -> bool:
        return len(store.document.points) > 1

    help = "Draw a new sample from the population"
    menu.add("&Resample", population.resample, "R", icon="resample", help=help, enabled=sampled)
    menu.add("Use My &Drawing as the Population", population.use_drawing, enabled=several)
    title, fields = "Hold Out Test Points", {"Share of the points, in %": 30, "Seed": 0}
    help = "Test points are scored and never fitted. The seed alone decides which they are."
    hold_out = partial(ask_numbers, menu.parent, title, help, fields, split)
    menu.add(f"&{title}…", hold_out, enabled=several)
    remove = partial(store.revise, "Remove Test Points", test=Dataset())
    menu.add("Remove &Test Points", remove, enabled=lambda: len(store.document.test))


def _transforms(menu: Menu, session: Session, canvas: Canvas) -> None:
    store, runner = session.store, session.runner

    def apply(name: str, transform: Callable[..., Document], *amounts: float) -> None:
        store.edit(name, transform(store.document, *amounts))
        if transform is transforms.centred:
            store.set_layout(cuts={})  # the columns that they cut have moved too
        canvas.reveal()

    def keep_support() -> None:
        try:
            if not (runner.current and runner.analysis and runner.analysis.fit.has_fit):
                raise ValueError("There is no fit to take the support vectors from.")
            kept = transforms.only_support_vectors(runner.analysis)
        except ValueError as refusal:
            session.notice.emit(str(refusal))
        else:
            store.edit("Keep Only Support Vectors", kept)

    def add_form(name: str, change: Callable[..., Document], help: str, at: dict[str, int]) -> None:
        def ask() -> None:
            fields = dict(list(at.items())[: len(store.document.points.roles.plotted)])
            ask_numbers(menu.parent, name, help, fields, partial(apply, name, change))

        menu.add(f"{name}…", ask, enabled=has_points)

    def has_points() -> int:
        return len(store.document.points)

    menu.add(
        "&Keep Only Support Vectors",
        keep_support,
        "K",
        enabled=lambda: has_points() and METHODS[store.document.model.method].has_support,
    )
    menu.add("&Centre", partial(apply, "Centre", transforms.centred), enabled=has_points)
    fields = {"Add to x": 1, "Add to y": 0}
    add_form("Shift", transforms.shifted, "Move every point.", fields)
    fields = {"Multiply x by": 2, "Multiply y by": 2}
    add_form("Scale", transforms.scaled, "Stretch about the origin.", fields)
