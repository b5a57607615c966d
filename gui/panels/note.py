"""The scene's note above the canvas, with the buttons that step through lessons."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from marginlab.gui.formats import one_line
from marginlab.gui.state.course import Course
from marginlab.gui.state.store import Store
from marginlab.gui.widgets.basic import column, icon_button, label, row, scrolling

_MOST_LINES = 9


class NoteBanner(QFrame):
    def __init__(self, store: Store, course: Course) -> None:
        super().__init__()
        self._store, self._course = store, course
        self._shown: object = None
        self._wanted, self._allowed = True, True
        self.setProperty("role", "above")
        self.title, self.text = label(role="heading"), label(wrap=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._area = scrolling(self.text)
        self.previous = icon_button("previous", "Previous lesson (PageUp)", lambda: course.step(-1))
        self.next = icon_button("next", "Next lesson (PageDown)", lambda: course.step(1))
        self.reset = icon_button("reset", "Reset this lesson (Home)", course.reset)
        self.dismiss = icon_button("close", "Close, and go back to your own work", self._close)
        self._steps = self.previous, self.next, self.reset
        top = row(self.title, *self._steps, self.dismiss, spacing=2, grow=self.title)
        layout = column(top, self._area, spacing=0)
        layout.setContentsMargins(12, 3, 4, 6)
        self.setLayout(layout)
        store.changed.connect(self._refresh)
        course.moved.connect(self._refresh)
        self._refresh()

    def allow(self, allowed: bool) -> None:
        self._allowed = allowed
        document = self._store.document
        self.setVisible(allowed and (self._course.active or (self._wanted and bool(document.note))))

    def resizeEvent(self, event: object) -> None:
        self._fit_text()

    def _close(self) -> None:
        if self._course.active:
            self._course.leave()
        else:
            self._wanted = False
            self.allow(self._allowed)

    def _refresh(self) -> None:
        document, course = self._store.document, self._course
        place = (course.place, len(course.entries)) if course.active else None
        if (document.title, document.note, place) == self._shown:
            return
        self._shown, self._wanted = (document.title, document.note, place), True
        title = one_line(document.title or self._store.workspace.origin.name)
        self.title.setText(f"{place[0] + 1} of {place[1]}.  {title}" if place else title)
        self.text.setText(_rich(document.note))
        for control in self._steps:
            control.setVisible(course.active)
        self.previous.setEnabled(course.place > 0)
        self.next.setEnabled(course.place + 1 < len(course.entries))
        self.allow(self._allowed)
        self._fit_text()

    def _fit_text(self) -> None:
        needed = self.text.heightForWidth(self.width() - 18)
        most = _MOST_LINES * self.fontMetrics().lineSpacing() + 8
        self._area.setFixedHeight(max(0, min(needed, most)))


def _rich(note: str) -> str:
    """The note as plain text, but for bold on the “Try:” and “Notice:” that open a paragraph."""
    paragraphs = (html.escape(each).replace("\n", "<br>") for each in note.strip().split("\n\n"))
    marked = (re.sub(r"^(Try|Notice):", r"<b>\1:</b>", each) for each in paragraphs)
    return "".join(f'<p style="margin: 0 0 3px 0">{each}</p>' for each in marked)
