"""Ordinary widgets, made so that each has a name, a tooltip and plain text."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QTabWidget,
    QToolButton,
    QWidget,
)

from marginlab.gui.formats import one_line, tip
from marginlab.gui.theme import GREY, icon, translucent

Part = QWidget | QLayout | None  # None stretches
_WORDLESS = QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    if wrap:
        result.setMinimumWidth(40)  # or one long word would widen the window
    return result


def describe(widget: QWidget, name: str, help: str = "") -> None:
    """Gives a widget its tooltip, and its name for screen readers."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tip(help or name))


def button(text: str, help: str, clicked: Callable[[], object]) -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    describe(result, text if any(map(str.isalnum, text)) else help, help)  # ↺ is no name
    result.clicked.connect(lambda: clicked())
    return result


def icon_button(name: str, help: str, clicked: Callable[[], object]) -> QToolButton:
    result = QToolButton()
    result.setIcon(icon(name, GREY))
    describe(result, help)
    result.clicked.connect(lambda: clicked())
    return result


def link(text: str, help: str, fill: Callable[[QMenu], None] | None = None) -> QToolButton:
    """A button that looks like a link. With `fill`, it opens a menu that is filled each time."""
    result = QToolButton()
    result.setText(text)
    result.setProperty("role", "link")
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    describe(result, text, help)
    if fill:
        result.setMenu(refilled(QMenu(result), fill))
        result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return result


def refilled(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    """The menu, which from now on is filled afresh each time it opens."""
    menu.aboutToShow.connect(lambda: menu.clear())
    menu.aboutToShow.connect(lambda: fill(menu))
    return menu


def check_box(text: str, help: str, clicked: Callable[[bool], object]) -> QCheckBox:
    """`clicked` hears the user alone, so that showing a state never edits one."""
    result = QCheckBox(text)
    describe(result, text, help)
    result.clicked.connect(lambda: clicked(result.isChecked()))
    return result


class Chooser(QComboBox):
    """A drop-down list of (key, title, help)."""

    def __init__(self, name: str, help: str, chosen: Callable[[str], object]) -> None:
        super().__init__()
        self._options: list[tuple[str, str, str]] = []
        describe(self, name, help)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(7)
        self.setMaxVisibleItems(16)
        self.activated.connect(lambda: chosen(self.key))

    @property
    def key(self) -> str:
        return self._options[self.currentIndex()][0] if self._options else ""

    def offer(self, options: Iterable[tuple[str, str, str]], current: str) -> None:
        options = list(options)
        if options != self._options:
            self._options = options
            self.clear()
            for index, (key, title, help) in enumerate(options):
                self.addItem(one_line(title), key)
                self.setItemData(index, tip(help), Qt.ItemDataRole.ToolTipRole)
        keys = [key for key, _, _ in options]
        self.setCurrentIndex(keys.index(current) if current in keys else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the cursor


def row(*parts: Part, margin: int = 0, spacing: int = 6, grow: Part = None) -> QBoxLayout:
    """The parts from left to right. The one named by `grow` takes the spare room.

    A control that has no name takes the text of the label before it.
    """
    for before, part in pairwise(parts):
        if isinstance(before, QLabel) and isinstance(part, _WORDLESS) and not part.accessibleName():
            part.setAccessibleName(before.text())
    layout = QHBoxLayout()
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part, int(part is grow))
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = 6, grow: Part = None) -> QBoxLayout:
    layout = row(*parts, margin=margin, spacing=spacing, grow=grow)
    layout.setDirection(QBoxLayout.Direction.TopToBottom)
    return layout


def holder(layout: QLayout, role: str = "") -> QFrame:
    """A widget for a layout. `role` picks its look in the style sheet."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def titled(title: str, control: QWidget, width: int = 0) -> QFrame:
    caption = label(title)
    caption.setMinimumWidth(width)
    return holder(row(caption, control, grow=control))


class _ScrollArea(QScrollArea):
    """Tab stops at it while there is more to see, and then its bar lights up."""

    def offer_to_tab(self) -> None:
        overflows = self.verticalScrollBar().maximum() > 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if overflows else Qt.FocusPolicy.NoFocus)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.verticalScrollBar().setStyleSheet("::handle { background: palette(highlight); }")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.verticalScrollBar().setStyleSheet("")


def scrolling(content: QWidget) -> QScrollArea:
    area = _ScrollArea(widgetResizable=True)
    area.setAccessibleName(content.accessibleName() or "Scrolling area")
    area.verticalScrollBar().rangeChanged.connect(area.offer_to_tab)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Tabs(QTabWidget):
    """Tab stops at its bar alone. Qt's own would trap the keyboard while the bar is hidden."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tabBar().setAccessibleName("Tabs")
        self.setFocusProxy(None)  # type: ignore[arg-type]
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


class Badge(QLabel):
    """One word on a coloured ground."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._colour = ""
        self.setAccessibleName(name)

    def say(self, word: str, colour: str) -> None:
        self.setText(word)
        self.setVisible(bool(word))
        self.setAccessibleDescription(word)
        if colour != self._colour:
            self._colour = colour
            ground = translucent(colour, 0.14)
            self.setStyleSheet(
                f"Badge {{ color: {colour}; background: {ground}; border-radius: 8px;"
                " padding: 1px 7px; font-weight: bold; }"
            )


class Section(QWidget):
    """A titled part of a panel that can be folded away."""

    def __init__(self, title: str, body: QWidget, *, unfolded: bool = True) -> None:
        super().__init__()
        self.title, self._body = title, body
        self.heading = QToolButton()
        self.heading.setText(title)
        self.heading.setCheckable(True)
        self.heading.setChecked(unfolded)
        self.heading.setProperty("role", "heading")
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self.heading, title, "Fold or unfold this part")
        self.heading.toggled.connect(self._unfold)
        self.setLayout(column(self.heading, body, spacing=3))
        self._unfold(unfolded)

    def _unfold(self, unfolded: bool) -> None:
        self.heading.setIcon(icon("down" if unfolded else "next", GREY))
        self._body.setVisible(unfolded)
