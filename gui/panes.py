"""The window's three panes, and how they share its width: the controls, the canvas, the sidebar."""

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

_SIDEBAR_WIDTHS = 330, 440, 560  # for each `Sidebar.room`
_SIDEBAR_SHARES = 0.36, 0.36, 0.44  # of the window, at most
_CANVAS_SHARES = 0.56, 0.5  # of the screen when presenting: beside words alone, and beside views


class Panes(QSplitter):
    """It remembers the width that the user gave the sidebar for each kind of content."""

    def __init__(self, left: QWidget, middle: QWidget, right: QWidget) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._left, self._right = left, right
        self._room, self._sidebar_widths = 0, list(_SIDEBAR_WIDTHS)
        self._before_presenting: list[int] = []
        for pane in (left, middle, right):
            self.addWidget(pane)
        self.setStretchFactor(1, 1)

    def fit_type(self) -> None:
        """Neither side scrolls across, so each must be wide enough for the size of the type."""
        em = QFontMetrics(QApplication.font()).horizontalAdvance("M")
        self._left.setMinimumWidth(22 * em + 50)
        self._right.setMinimumWidth(max(_SIDEBAR_WIDTHS[0], 25 * em))

    def keep_widths(self) -> None:
        """Before presenting hides any pane. `make_room` brings them back."""
        self._before_presenting = self._before_presenting or self.sizes()

    def present(self, *, has_views: bool) -> None:
        width = self.window().width()
        canvas = round(_CANVAS_SHARES[has_views] * width)
        self.setSizes([0, canvas, width - canvas - 1])

    def make_room(self, room: int) -> None:
        """For a sidebar that wants this `Sidebar.room`."""
        if self._before_presenting:
            self.setSizes(self._before_presenting)
            self._before_presenting = []
        if room != self._room:
            left, _, right = self.sizes()
            if self.window().isVisible() and right:
                self._sidebar_widths[self._room] = right
            self._room = room
            self.set_widths(left)

    def set_widths(self, left: int = 0) -> None:
        width, left = self.window().width(), max(left, self._left.minimumWidth())
        right = min(self._sidebar_widths[self._room], round(_SIDEBAR_SHARES[self._room] * width))
        right = max(right, self._right.minimumWidth())
        self.setSizes([left, width - left - right - 2, right])
