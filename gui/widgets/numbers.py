"""A field to type a number in, and a slider over fixed positions."""

import bisect
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle

from marginlab.gui.formats import number, parsed
from marginlab.gui.widgets.basic import describe
from marginlab.gui.widgets.events import Listener

_CHARACTERS = 8


class NumberField(QLineEdit):
    """`typed` may raise ValueError, and then the old value comes back."""

    refused = Signal(str)

    def __init__(self, name: str, help: str, typed: Callable[[float], object]) -> None:
        super().__init__()
        self._typed, self._shown = typed, ""
        describe(self, name, help)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * _CHARACTERS) + 12)
        self.editingFinished.connect(self._commit)
        Listener(self, QEvent.Type.ShortcutOverride, self._share_keys)

    def show_value(self, value: float | None) -> None:
        if value is None:
            self._shown = ""
        else:
            self._shown = str(value) if isinstance(value, int) else _short(value)
        if not self.isModified() and self.text() != self._shown:
            self.setText(self._shown)
            self.setCursorPosition(0)
            if self.hasFocus():
                self.selectAll()

    def focusInEvent(self, event: QFocusEvent) -> None:
        QTimer.singleShot(0, self, self.selectAll)  # after the click has placed the cursor
        super().focusInEvent(event)

    def _share_keys(self, event: QKeyEvent) -> bool:
        """Accepting the event keeps a key from the window's shortcuts."""
        if not self.isModified() and not _edits_a_number(event):
            event.ignore()  # until a number is being typed, the window's keys go on working
            return True
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
            event.accept()
            return True
        return False

    def _commit(self) -> None:
        if not self.isModified():
            return  # what is shown is rounded, so taking it would change the value
        text = self.text()
        self.setText(self._shown)
        if self.hasFocus():
            self.selectAll()
        try:
            self._typed(parsed(text))
        except ValueError as error:
            self.refused.emit(str(error))


def _edits_a_number(event: QKeyEvent) -> bool:
    keys = QKeySequence.StandardKey
    return (
        event.text() in set("0123456789+-.,")
        or event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
        or any(event.matches(each) for each in (keys.Copy, keys.Paste, keys.Cut, keys.SelectAll))
    )


def _short(value: float) -> str:
    """With as many digits as the field has room for."""
    texts = (number(value, digits) for digits in (15, 4, 3))
    return next((text for text in texts if len(text) <= _CHARACTERS), number(value, 2))


class StepSlider(QSlider):
    moved_to = Signal(float)

    def __init__(self, name: str, help: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._positions: Sequence[float] = (0.0,)
        self._pressed_at: float | None = None
        describe(self, name, help)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(60)
        self.valueChanged.connect(lambda index: self.moved_to.emit(self._positions[index]))

    def show_value(self, value: float, positions: Sequence[float]) -> None:
        if self.isSliderDown():
            return
        self._positions = positions
        above = min(bisect.bisect_left(positions, value), len(positions) - 1)
        nearer_below = above and value - positions[above - 1] < positions[above] - value
        with QSignalBlocker(self):
            self.setRange(0, len(positions) - 1)
            self.setValue(above - 1 if nearer_below else above)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press anywhere takes hold, so that the jump and the drag are one gesture."""
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self._pressed_at = event.position().x()
            if abs(self._index_at(event) - self.value()) > self.maximum() * 8 / self.width():
                self.setValue(self._index_at(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown() and event.position().x() != self._pressed_at:
            self._pressed_at = None
            self.setValue(self._index_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def _index_at(self, event: QMouseEvent) -> int:
        handle = 28 if self.property("role") == "large" else 14  # as in the style sheet
        along = round(event.position().x()) - handle // 2
        return QStyle.sliderValueFromPosition(0, self.maximum(), along, self.width() - handle)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the cursor
