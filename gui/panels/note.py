"""The scene's note or its step above the canvas, with the buttons that go through a lesson."""

from PySide6.QtWidgets import QFrame

from marginlab.gui.panels.slide import Titles
from marginlab.gui.panels.step_text import StepText
from marginlab.gui.state.course import Course
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import column, icon_button, link, row

_LARGEST, _SMALLEST = 14, 12  # pixels of type, before the theme's scale
_SHARE = 0.3  # of the window's height, at most


class NoteBanner(QFrame):
    def __init__(self, session: Session, course: Course) -> None:
        super().__init__()
        self._store, self._course = session.store, course
        self._shown: object = None
        self._wanted, self._allowed = True, True
        self.setProperty("role", "above")
        self.titles, self.text = Titles(self._store, course), StepText(session)
        self._area = self.text.scrolled(self.text)
        self.reveal = link("Reveal", "Show what this step hides (PageDown)")
        self.reveal.clicked.connect(course.forward)
        self.previous = icon_button("previous", "Back (PageUp)", course.back)
        self.next = icon_button("next", "Forward (PageDown)", course.forward)
        self.reset = icon_button("reset", "Drop the changes made here (Home)", course.reset)
        self.dismiss = icon_button("close", "Close, and go back to your own work", self._close)
        self._steps = self.previous, self.next, self.reset
        buttons = row(self.reveal, *self._steps, self.dismiss, spacing=2)
        layout = column(
            row(self.titles, buttons, spacing=8, grow=self.titles), self._area, spacing=0
        )
        layout.setContentsMargins(12, 3, 4, 4)
        self.setLayout(layout)
        for signal in (self._store.changed, self._store.stepped, course.moved):
            signal.connect(self._refresh)
        self.text.grown.connect(self._fit_text)
        self._refresh()

    @property
    def wanted(self) -> bool:
        """There is something to say, and the user has not closed it."""
        document = self._store.document
        return self._in_lesson or (self._wanted and bool(document.note))

    def allow(self, allowed: bool) -> None:
        self._allowed = allowed
        self.setVisible(allowed and self.wanted)
        self._fit_text()

    @property
    def _in_lesson(self) -> bool:
        return self._course.active or self._store.document.lesson is not None

    def _close(self) -> None:
        if self._course.active:
            self._course.leave()
        else:
            self._wanted = False
            self.allow(self._allowed)

    def _refresh(self) -> None:
        document, course = self._store.document, self._course
        if (shown := (document.title, document.note)) != self._shown:
            self._shown, self._wanted = shown, True
        for control in self._steps:
            control.setVisible(self._in_lesson)
        self.dismiss.setVisible(course.active or not self._in_lesson)
        self.reveal.setVisible(self._store.has_secret)
        self.previous.setEnabled(course.has_previous)
        self.next.setEnabled(course.has_next)
        self.setVisible(self._allowed and self.wanted and self.parent() is not None)

    def _fit_text(self) -> None:
        scale, most = self._store.theme.scale, round(_SHARE * self.window().height())
        self.text.fit(round(_LARGEST * scale), round(_SMALLEST * scale), most)
        self._area.setFixedHeight(min(self.text.minimumHeight(), most))
