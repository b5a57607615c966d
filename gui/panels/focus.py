"""The strip above the canvas for three or more classes: the strategy, and which fit to show."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from PySide6.QtWidgets import QFrame

from marginlab.analysis import is_multiclass
from marginlab.document import Document
from marginlab.evaluation import part_name
from marginlab.gui.state.store import Store
from marginlab.gui.widgets.basic import Chooser, label, row
from marginlab.regions import MOST_CLASSES
from marginlab.solvers.multiclass import ONE_VS_ONE, ONE_VS_REST, SOFTMAX, strategies, strategy_of

STRATEGY_HELP = {
    ONE_VS_ONE: "A fit for each pair of classes, on their points alone. The most votes win",
    ONE_VS_REST: "A fit for each class against all the others. The largest f wins",
    SOFTMAX: "A function for each class, all fitted together. They give each class's chance",
}
Focus = tuple[int, ...]


class FocusBar(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.setProperty("role", "above")
        help = "How fits to two classes are made into one for more"
        self.strategy = Chooser("Strategy", help, self._choose_strategy)
        help = "Choose one of the fits, to see its boundary, margins and support vectors"
        self.focus = Chooser("Show", help, self._choose_focus)
        self.strategy.setMinimumContentsLength(11)
        self.focus.setMaximumWidth(320)
        parts = label("Strategy"), self.strategy, label("  Show"), self.focus
        layout = row(*parts, None, margin=5, grow=self.focus)
        layout.setContentsMargins(12, 5, 12, 5)  # in line with the note above it
        layout.setStretchFactor(self.focus, 9)
        self.setLayout(layout)
        for signal in (store.changed, store.layout_changed):
            signal.connect(self._refresh)
        self.hide()

    def _choose_strategy(self, name: str) -> None:
        model = self._store.document.model
        if name != strategy_of(model):
            chosen = None if name == strategies(model.method)[0] else name
            self._store.revise("Change Strategy", model=replace(model, strategy=chosen))

    def _choose_focus(self, key: str) -> None:
        self._store.set_layout(focus=tuple(map(int, key.split())))

    def _refresh(self) -> None:
        document, focus = self._store.document, self._store.layout.focus
        self.setVisible(is_multiclass(document.points, document.model))
        choices = {} if self.isHidden() else _choices(document)
        if choices:
            names = strategies(document.model.method)
            offered = ((name, name.capitalize(), STRATEGY_HELP[name]) for name in names)
            self.strategy.offer(offered, strategy_of(document.model))
            self.focus.offer(((_key(k), title, "") for k, title in choices.items()), _key(focus))
        if focus and focus not in choices:
            self._store.set_layout(focus=())


def _choices(document: Document) -> dict[Focus, str]:
    points, strategy = document.points, strategy_of(document.model)
    present = np.flatnonzero(np.bincount(points.labels)).tolist()
    found: dict[Focus, str] = {(): "All the regions"}
    if not 2 <= len(present) <= MOST_CLASSES:
        return found
    if strategy == ONE_VS_ONE:
        return found | {pair: part_name(points, *pair) for pair in combinations(present, 2)}
    if strategy == SOFTMAX:
        return found | {(c,): f"The chance of {points.class_titles[c]}" for c in present}
    return found | {(c,): part_name(points, c, None) for c in present}


def _key(focus: Focus) -> str:
    return " ".join(map(str, focus))
