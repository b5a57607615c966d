"""The words of the step on show, with its formula and its question."""

from PySide6.QtCore import QEvent, QPointF, QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from marginlab.gui.figure.prose import Prose
from marginlab.gui.state.session import Session
from marginlab.gui.theme import SCROLL_BAR
from marginlab.gui.widgets.basic import scrolling
from marginlab.gui.widgets.events import Listener
from marginlab.lessons.markup import formulas_in


class StepText(QWidget):
    """As tall as its words. Its type shrinks within the sizes given, to keep within a height."""

    grown = Signal()  # or shrunk

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._store, self._typesetter = session.store, session.typesetter
        self._sizes, self._most_height = (13, 13), 0
        self._shown: object = None
        self.prose: Prose | None = None
        self.pixels = 0  # the size of type that it came to
        self.setAccessibleName("The step's text")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for signal in (self._store.changed, self._store.stepped, self._store.theme_changed):
            signal.connect(self._refresh)
        self._typesetter.learned.connect(self._take_formulas)

    def scrolled(self, page: QWidget, margins: int = 0) -> QScrollArea:
        """The area in which `page` scrolls, with this text in it between so wide side margins.

        The lines leave room for the scroll bar even while there is none. If the bar narrowed them,
        the type could shrink until the bar went, and Qt would go round that loop until it crashed.
        """
        self._area, self._sides = scrolling(page), margins + SCROLL_BAR
        Listener(self._area, QEvent.Type.Resize, lambda _: self._refresh())
        return self._area

    def fit(self, largest: int, smallest: int, most_height: int) -> None:
        self._sizes, self._most_height = (largest, smallest), most_height
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight())

    def showEvent(self, event: object) -> None:
        self._refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.prose:
            with QPainter(self) as painter:
                self.prose.draw(painter, QPointF())

    @property
    def _line_width(self) -> int:
        return max(1, self._area.width() - self._sides)

    def _take_formulas(self) -> None:
        if self.prose and not self.prose.complete:
            self._shown = None
            self._refresh()

    def _refresh(self) -> None:
        store, document = self._store, self._store.document
        room = self._sizes, self._most_height, self._line_width
        shown = document.step, document.note, store.revealed, store.theme, room
        if shown == self._shown or not self.isVisible():
            return
        self._shown, (largest, smallest) = shown, self._sizes
        # Room is kept for the answer, so that nothing moves when it comes.
        for self.pixels in range(largest, smallest - 1, -1):
            if (whole := self._prose(answered=True)).height <= self._most_height:
                break
        self.prose = self._prose(answered=store.revealed)
        self.prose.complete = whole.complete
        self.setMinimumHeight(round(whole.height))
        self.setAccessibleDescription(self.prose.text)
        self.updateGeometry()
        self.update()
        self.grown.emit()
        if lesson := document.lesson:  # so that the next step comes ready
            for step in lesson.steps[document.place + 1 : document.place + 2]:
                for latex in formulas_in(step):
                    self._typesetter.svg(latex)

    def _prose(self, *, answered: bool) -> Prose:
        document = self._store.document
        prose = Prose(self._typesetter.svg, self._store.theme, self.pixels, self._line_width)
        if document.step is None:
            return prose.set_note(document.note)
        return prose.set_step(document.step, answered=answered)
