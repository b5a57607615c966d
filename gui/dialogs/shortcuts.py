"""The overlay that lists every shortcut. It reads them from the commands themselves."""

import html
from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget
from shiboken6 import isValid

from marginlab.gui.widgets.basic import column, holder, icon_button, label, row, scrolling

Rows = Sequence[tuple[str, str]]

_MOUSE: Rows = (
    ("Click", "Add a point of the current class"),
    ("Right click, Shift-click", "Add one of the other class"),
    ("1 to 9, 0", "Choose the class, or start a new one"),
    ("Drag a point", "Move it"),
    ("Wheel, pinch", "Zoom"),
    ("Middle or Space-drag", "Pan, as two fingers do"),
    ("Arrow keys", "Nudge the selection, or pan"),
    ("Enter", "A crosshair for the arrow keys; then click"),
    ("Esc", "Cancel, close or deselect"),
)
_COLUMNS = 3


class ShortcutsOverlay(QFrame):
    def __init__(self, host: QWidget, menus: Mapping[str, Sequence[QAction]]) -> None:
        super().__init__(host)
        self.setProperty("role", "sheet")
        self.setAccessibleName("Shortcuts")
        self.groups = {"On the canvas": _MOUSE}
        self.groups |= {name: rows for name, each in menus.items() if (rows := _rows(each))}
        texts = [label() for _ in range(_COLUMNS)]
        total, done = sum(len(rows) + 2 for rows in self.groups.values()), 0
        for name, rows in self.groups.items():
            text = texts[min(_COLUMNS * (done + len(rows) // 2) // total, _COLUMNS - 1)]
            text.setText(text.text() + _table(name, rows))
            done += len(rows) + 2
        for text in texts:
            text.setTextFormat(Qt.TextFormat.RichText)
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
            text.setText(f"<table cellspacing='3'>{text.text()}</table>")
        top = row(None, icon_button("close", "Close the shortcuts (Esc)", self.hide))
        body = holder(row(None, *texts, None, spacing=40))
        body.setAccessibleName("Shortcuts")
        self._area = scrolling(body)
        self._focused_before: QWidget | None = None
        self.setLayout(column(top, self._area, margin=8, spacing=0))
        self.hide()

    def setVisible(self, visible: bool) -> None:
        """While it is up it has the keyboard, so that the arrow keys scroll it."""
        before, self._focused_before = self._focused_before, self.window().focusWidget()
        if not visible and not self.isHidden() and before and isValid(before):
            before.setFocus()
        super().setVisible(visible)
        if visible:
            self._area.setFocus()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


def _rows(actions: Sequence[QAction]) -> Rows:
    native = QKeySequence.SequenceFormat.NativeText
    return [
        (action.shortcut().toString(native), action.data())
        for action in actions
        if not action.shortcut().isEmpty()
    ]


def _table(name: str, rows: Rows) -> str:
    lines = (
        f"<tr><td align='right'><b>{html.escape(keys)}</b>&nbsp;&nbsp;</td>"
        f"<td>{html.escape(what)}</td></tr>"
        for keys, what in rows
    )
    heading = f"<tr><td></td><td><big><b>{html.escape(name)}</b></big></td></tr>"
    return f"{heading}{''.join(lines)}<tr><td>&nbsp;</td></tr>"
