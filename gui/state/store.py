"""The one place where the window's state changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from marginlab import guarantee
from marginlab.box import Box
from marginlab.document import Document, Layout, Scene
from marginlab.gui.state.classes import without_spare_classes
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.workspace import Edit, Origin, SwapScene, Workspace
from marginlab.gui.theme import LIGHT, Theme
from marginlab.notation import NOTATIONS, Notation
from marginlab.picture import Lattice
from marginlab.sliders import with_sigma
from marginlab.solvers.arrays import Indices
from marginlab.solvers.fit import parameters_of
from marginlab.solvers.kernels import SIGMA

NOTHING: Indices = np.empty(0, dtype=np.intp)
CONCEALED = "Hidden until the answer is revealed."


@dataclass(frozen=True, eq=False)
class Gesture:
    """Many changes that undo as one. Any other edit ends it, after which it has no effect."""

    store: "Store"
    name: str
    before: Document

    @property
    def active(self) -> bool:
        return self.store.gesture is self

    def update(self, document: Document) -> None:
        if self.active:
            self.store.change(document)

    def finish(self) -> None:
        if self.active:
            self.store.finish_gesture()


class Store(QObject):
    """All that the parts of the window share. They listen to it, and never to each other."""

    changed = Signal()  # the document
    replaced = Signal()  # by an unrelated one, with its own layout; `changed` follows
    history_changed = Signal()  # the history or the origin
    layout_changed = Signal()
    selection_changed = Signal()
    hover_changed = Signal()
    theme_changed = Signal()
    looked = Signal()  # the lattice
    overlaid = Signal()
    stepped = Signal()  # the step on show, its words, or whether it is revealed
    turned = Signal()  # to a step's scene, which has its own part of the plane

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.own = self.workspace = Workspace(Scene(), Origin())
        self._visited: dict[Workspace, None] = {}
        self.gesture: Gesture | None = None
        self.selection = NOTHING
        self.hovered: int | None = None  # the point under the mouse, in whichever view
        self.lattice = Lattice(Box(-1, 1, -1, 1), 8, 8)  # what the canvas shows
        self.overlays: dict[str, Overlay] = {}  # by the id of the view that laid each
        self.theme = LIGHT
        self.revealed = False  # what the step on show hides at first
        self.seen = guarantee.Seen()
        self.epoch = 0  # rises whenever a fit that is on its way would be misleading

    @property
    def document(self) -> Document:
        return self.workspace.document

    @property
    def layout(self) -> Layout:
        return self.workspace.layout

    @property
    def notation(self) -> Notation:
        return NOTATIONS[self.layout.notation]

    @property
    def classifies(self) -> bool:
        return self.document.model.task == "classify"

    @property
    def has_secret(self) -> bool:
        step = self.document.step
        return step is not None and step.has_secret and not self.revealed

    @property
    def concealed(self) -> bool:
        """Whether the fit, and all that follows from it, must be out of sight."""
        step = self.document.step
        return step is not None and step.hide_fit and not self.revealed

    @property
    def highlighted(self) -> Indices:
        """The selected points, and the one under the mouse."""
        return self.selection if self.hovered is None else np.union1d(self.selection, self.hovered)

    @property
    def unsaved_workspaces(self) -> list[Workspace]:
        """Those with changes that are in no file, the one on show first."""
        kept = dict.fromkeys((self.workspace, self.own, *self._visited))
        return [each for each in kept if each.unsaved]

    def edit(self, name: str, document: Document, *, repeats: bool = False) -> None:
        """Changes the document in one undo step. With `repeats`, a quick run of them is one."""
        self.finish_gesture()
        before = self.document
        self.change(document)
        self._record(name, before, repeats)

    def revise(self, name: str, **fields: Any) -> None:
        """An `edit` that sets these fields of the document."""
        self.edit(name, replace(self.document, **fields))

    def begin(self, name: str) -> Gesture:
        self.finish_gesture()
        self.gesture = Gesture(self, name, self.document)
        return self.gesture

    def change(self, document: Document) -> None:
        """With no undo step: for `edit` and gestures."""
        if document.lesson is None and self.document.lesson:  # as pasted points are
            document = replace(document, lesson=self.document.lesson, place=self.document.place)
        if document != self.document:
            if self.workspace is self.own:  # a lesson keeps its name
                document = self.own.followed(document)
            document = self.seen.after_edit(self.document, without_spare_classes(document))
            self._show(guarantee.track(self.document, _with_sigma_if_used(document)))

    def finish_gesture(self) -> None:
        if gesture := self.gesture:
            self.gesture = None
            self._record(gesture.name, gesture.before)

    def abort_gesture(self) -> None:
        if gesture := self.gesture:
            self.gesture = None
            self._restore(gesture.before)

    def undo(self) -> None:
        self.finish_gesture()
        self.workspace.history.undo()
        self.history_changed.emit()

    def redo(self) -> None:
        self.finish_gesture()
        self.workspace.history.redo()
        self.history_changed.emit()

    def load(self, name: str, scene: Scene, origin: Origin) -> None:
        """Replaces the scene, as one undo step."""
        self.finish_gesture()
        self.workspace.history.push(SwapScene(name, self._opened(scene, origin), self._swap))
        self.history_changed.emit()

    def turn(
        self, name: str, scene: Scene, *, revealed: bool = False, browsing: bool = False
    ) -> None:
        """To a step's scene, as one undo step. `browsing` is not work that needs saving."""
        self.finish_gesture()
        swap = partial(self._turn, revealed, browsing)
        self.workspace.history.push(SwapScene(name, self._opened(scene, Origin()), swap))
        self.history_changed.emit()

    def reveal(self, revealed: bool) -> None:
        if revealed != self.revealed:
            self.revealed = revealed
            self.stepped.emit()

    @contextmanager
    def posing(self, theme: Theme, lattice: Lattice | None) -> Iterator[None]:
        """With an export's theme and lattice for a moment, of which nobody is told."""
        kept = self.theme, self.lattice
        self.theme, self.lattice = theme, lattice or self.lattice
        try:
            yield
        finally:
            self.theme, self.lattice = kept

    def new_workspace(self, scene: Scene, origin: Origin) -> Workspace:
        return Workspace(*self._opened(scene, origin))

    def enter(self, workspace: Workspace) -> None:
        self.finish_gesture()
        self.workspace, self._visited[workspace] = workspace, None
        self._announce_replacement()
        self.history_changed.emit()

    def mark_saved(self, workspace: Workspace, origin: Origin) -> None:
        workspace.origin = origin
        self.history_changed.emit()

    def set_layout(self, **changes: Any) -> None:
        """Sets these fields of the Layout."""
        if (layout := replace(self.layout, **changes)) != self.layout:
            self.workspace.layout = layout
            self.layout_changed.emit()

    def set_layer(self, name: str, on: bool) -> None:
        self.set_layout(layers={**self.layout.layers, name: on})

    def note_box(self, box: Box, equal_scales: bool) -> None:
        """Where the canvas has gone, to be saved with the scene. Nobody else needs telling."""
        self.workspace.layout = replace(self.layout, box=box, equal_scales=equal_scales)

    def select(self, which: Indices) -> None:
        if not np.array_equal(which, self.selection):
            self.selection = which
            self.selection_changed.emit()

    def hover(self, index: int | None) -> None:
        if index != self.hovered:
            self.hovered = index
            self.hover_changed.emit()

    def look(self, lattice: Lattice) -> None:
        if lattice != self.lattice:
            self.lattice = lattice
            self.looked.emit()

    def lay_over(self, view_id: str, overlay: Overlay | None) -> None:
        """Replaces what this view lays over the canvas."""
        if overlay:
            self.overlays[view_id] = overlay
        elif not self.overlays.pop(view_id, None):
            return
        self.overlaid.emit()

    def set_theme(self, theme: Theme) -> None:
        if theme != self.theme:
            self.theme = theme
            self.theme_changed.emit()

    def _record(self, name: str, before: Document, repeats: bool = False) -> None:
        if self.document != before:
            step = Edit(name, before, self.document, self._restore, repeats=repeats)
            self.workspace.history.push(step)
        self.history_changed.emit()

    def _restore(self, document: Document) -> None:
        self.epoch += 1
        self._show(document)

    def _show(self, document: Document) -> None:
        before, self.workspace.document = self.document, self.seen.recall(document)
        if _kind_of_fit(before) != _kind_of_fit(document):
            self.epoch += 1
        renumbered = len(self.selection) and _numbering(document) != _numbering(before)
        if renumbered:
            self.selection = NOTHING
        self.changed.emit()
        if renumbered:
            self.selection_changed.emit()
        if (before.lesson, before.place) != (document.lesson, document.place):
            self.stepped.emit()

    def _turn(
        self, revealed: bool, browsing: bool, scene: Scene, _: Origin
    ) -> tuple[Scene, Origin]:
        """The views and the fit live on, so that nothing blinks between two steps."""
        workspace = self.workspace
        old, stays_saved = workspace.scene, browsing and not workspace.unsaved
        self.revealed, workspace.layout = revealed, scene.layout
        self._restore(scene.document)
        workspace.layout = scene.layout  # the canvas may have moved to another population
        if stays_saved:
            workspace.origin = replace(workspace.origin, document=self.document)
        for signal in (self.layout_changed, self.turned, self.stepped):
            signal.emit()
        return old, workspace.origin

    def _swap(self, scene: Scene, origin: Origin) -> tuple[Scene, Origin]:
        workspace = self.workspace
        old = workspace.scene, workspace.origin
        workspace.document, workspace.layout = scene.document, scene.layout
        workspace.origin = origin
        self._announce_replacement()
        return old

    def _opened(self, scene: Scene, origin: Origin) -> tuple[Scene, Origin]:
        document = self.seen.opened(_with_sigma_if_used(scene.document))
        if origin.document is scene.document:
            origin = replace(origin, document=document)
        return replace(scene, document=document), origin

    def _announce_replacement(self) -> None:
        self.workspace.document = self.seen.recall(self.document)
        self.epoch += 1
        self.selection, self.revealed = NOTHING, False
        for signal in (self.replaced, self.changed, self.layout_changed, self.selection_changed):
            signal.emit()
        self.stepped.emit()


def _with_sigma_if_used(document: Document) -> Document:
    """A σ left to its default would change with every drag."""
    return with_sigma(document) if SIGMA in parameters_of(document.model) else document


def _numbering(document: Document) -> tuple[object, ...]:
    """While this stays the same, an index means the same point."""
    return len(document.points), document.provenance and document.provenance.spec


def _kind_of_fit(document: Document) -> tuple[object, ...]:
    model = document.model
    return model.task, model.method, model.kernel, len(document.points) > 0, document.points.roles
