"""What presenting adds to the canvas: a title bar, and the step's words in large type."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton, QWidget

from marginlab.gui.figure.captions import elided
from marginlab.gui.formats import one_line
from marginlab.gui.panels.step_text import StepText
from marginlab.gui.state.course import Course
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import Store
from marginlab.gui.theme import SCROLL_BAR
from marginlab.gui.widgets.basic import column, holder, row

_MARGIN = 14
_ALONE, _WITH_VIEWS, _SMALLEST = 16, 13, 10  # pixels of type, before the theme's scale
_SHARES = 1.0, 0.44, 0.34  # of the column's height, at most, beside 0, 1 and more views


def titles_of(store: Store, course: Course) -> tuple[str, str]:
    """What is on show, and where that is in its lesson or course."""
    document = store.document
    title = one_line(document.title or store.workspace.name)
    if document.lesson and document.step:
        count = f"{document.place + 1} of {len(document.lesson.steps)}"
        own = one_line(document.step.title)
        return own or title, f"{title}  ·  {count}" if own else count
    return title, f"{course.place + 1} of {len(course.entries)}" if course.active else ""


class Titles(QWidget):
    """The title, and in fainter type its place, which gives way if room is short."""

    def __init__(self, store: Store, course: Course) -> None:
        super().__init__()
        self._store, self._course = store, course
        self.title = self.place = ""
        self.setAccessibleName("Title")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        for signal in (store.changed, store.history_changed, store.theme_changed, course.moved):
            signal.connect(self._refresh)
        self._refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, middle = self._store.theme, Qt.AlignmentFlag.AlignVCenter
        sizes = (16, 10) if theme.presenting else (13, 12)
        large, small = theme.font(sizes[0], bold=True), theme.font(sizes[1])
        with QPainter(self) as painter:
            painter.setFont(large)
            painter.setPen(QColor(theme.ink))
            title = elided(self.title, large, self.width() - 60 * theme.scale * bool(self.place))
            room = self.width() - painter.drawText(self.rect(), middle, title).width() - 16
            painter.setFont(small)
            painter.setPen(QColor(theme.faint))
            place = painter.fontMetrics().elidedText(self.place, Qt.TextElideMode.ElideLeft, room)
            painter.drawText(self.rect(), middle | Qt.AlignmentFlag.AlignRight, place)

    def _refresh(self) -> None:
        self.setFixedHeight(round(24 * self._store.theme.scale))
        if (titles := titles_of(self._store, self._course)) != (self.title, self.place):
            self.title, self.place = titles
            self.setAccessibleDescription(", ".join(titles))
            self.update()


class TitleBar(QFrame):
    def __init__(self, store: Store, course: Course) -> None:
        super().__init__()
        self.setProperty("role", "above")
        self.titles = Titles(store, course)
        self._row = row(self.titles, spacing=4)
        self._row.setContentsMargins(_MARGIN + 4, 1, 8, 1)
        self._row.addSpacing(10)
        self.setLayout(self._row)

    def add_button(self, action: QAction) -> None:
        button = QToolButton()
        button.setDefaultAction(action)
        button.setIconSize(QSize(22, 22))
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setAccessibleName(action.data())
        self._row.addWidget(button)


class Slide(QFrame):
    """The words beside the canvas. They scroll only if the smallest type is still too large."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._store = session.store
        self.text = StepText(session)
        page = holder(column(self.text, None, margin=_MARGIN, spacing=0), "paper")
        left, right = _MARGIN + 4, _MARGIN - SCROLL_BAR
        page.layout().setContentsMargins(left, _MARGIN, right, 2)  # type: ignore[union-attr]
        self.area = self.text.scrolled(page, left + right)
        self.setLayout(column(self.area))
        self._most, self._alone = 0, True
        self.text.grown.connect(self._fit_height)

    @property
    def has_words(self) -> bool:
        step = self._store.document.step
        if step is None:
            return bool(self._store.document.note.strip())
        return bool(step.text or step.formula or step.question or step.answer)

    def share(self, height: int, views: int) -> None:
        """Takes its part of a column of this height, above so many views."""
        scale = self._store.theme.scale
        self._most, self._alone = round(height * _SHARES[min(views, 2)]), not views
        largest = _WITH_VIEWS if views else _ALONE
        self.text.fit(round(largest * scale), round(_SMALLEST * scale), self._most - _MARGIN - 4)
        self._fit_height()

    def _fit_height(self) -> None:
        needed = min(self._most, self.text.minimumHeight() + _MARGIN + 4)
        self.setMinimumHeight(0 if self._alone else needed)
        self.setMaximumHeight(1 << 20 if self._alone else needed)
