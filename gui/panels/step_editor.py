"""Writing a lesson: its steps in order, and the words and names of the one on show."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QListWidget, QMenu, QPlainTextEdit, QPushButton

from marginlab.document import Scene, Step
from marginlab.files import FileError
from marginlab.files.scene import steps
from marginlab.gui.canvas import viewport
from marginlab.gui.formats import menu_text, one_line
from marginlab.gui.panels import Panel
from marginlab.gui.state.course import Course
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import (
    button,
    check_box,
    column,
    describe,
    holder,
    label,
    refilled,
    row,
)
from marginlab.lessons import stepping
from marginlab.solvers.bounds import BOUNDS

_FIELDS = {  # each with its name, its hint and its number of lines
    "text": ("Text", "Markdown, with $LaTeX$", 10),
    "formula": ("Formula", "LaTeX to show large, a line each", 2),
    "question": ("Question", "A question for the class", 2),
    "answer": ("Answer", "Its answer, hidden until revealed", 5),
}
_EMPTY = "Set the scene up, with its views and layers, and press Add Step."


class StepEditor(Panel):
    """What is typed is in the document at once, so the banner over the canvas is its preview."""

    def __init__(self, session: Session, course: Course, present: Callable[[], None]) -> None:
        super().__init__(session, session.store.stepped, session.store.replaced)
        self._course, self._filling = course, False
        self._shown: object = ()
        self.list = QListWidget()
        self.list.setFixedHeight(7 * self.fontMetrics().height() + 14)
        describe(self.list, "Steps", "Choose a step to see it and to edit it")
        self.list.currentRowChanged.connect(self._choose)
        self.add = button("Add Step", "The scene as it stands becomes the next step", self.add_step)
        self.up = button("↑", "Move this step earlier", partial(self._move, -1))
        self.down = button("↓", "Move this step later", partial(self._move, 1))
        remove = partial(self._rewrite, "Delete Step", stepping.without_step)
        self.delete = button("Delete", "Delete this step", remove)
        keep = partial(self._rewrite, "Update Step", stepping.with_scene_kept)
        self.keep = button("Use This Scene", "This step takes the scene as it stands", keep)
        self.preview = button("Preview", "Present this step. Esc comes back", present)
        self.title = QLineEdit(placeholderText="Title")
        describe(self.title, "Step title")
        self.title.textEdited.connect(lambda text: self._set(title=text))
        self.fields = {name: self._field(name) for name in _FIELDS}
        help = "Hide the fit and all its numbers until PageDown reveals them"
        self.hide_fit = check_box("Hide the fit at first", help, lambda on: self._set(hide_fit=on))
        self.problem, self._hint = label(role="bad", wrap=True), label(_EMPTY, "faint", wrap=True)
        self.problem.hide()
        bounds = {name: f"{each.title} bound" for name, each in BOUNDS.items()}
        sliders = {name: f"{p.symbol}: {p.help}" for name, p in steps.sliders().items()}
        self.choices = {
            name: self._choice(name, help, options)
            for name, help, options in (
                ("numbers", "The numbers to present", steps.NUMBERS | bounds),
                ("controls", "The controls to present", sliders | steps.SWITCHES),
                ("bounds", "The bounds taught so far. No other is shown anywhere", bounds),
            )
        }
        parts = self.title, *self.fields.values(), self.problem, self.hide_fit
        last = row(*self.choices.values(), spacing=4), row(self.keep, self.preview, spacing=4)
        self._form = holder(column(*parts, *last, spacing=4))
        buttons = row(self.add, self.up, self.down, self.delete, spacing=4, grow=self.add)
        for arrow in (self.up, self.down):
            arrow.setFixedWidth(2 * self.fontMetrics().height() + 4)
        self.setLayout(
            column(self.list, buttons, self._hint, self._form, None, margin=8, spacing=4)
        )

    def add_step(self) -> None:
        self._rewrite("Add Step", stepping.with_new_step)
        self.title.setFocus()

    def _field(self, name: str) -> QPlainTextEdit:
        title, hint, lines = _FIELDS[name]
        field = QPlainTextEdit(tabChangesFocus=True)
        field.setPlaceholderText(hint)
        field.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 14)
        describe(field, title, hint)
        field.textChanged.connect(self._take_words)
        return field

    def _choice(self, name: str, help: str, options: Mapping[str, str]) -> QPushButton:
        def chosen() -> tuple[str, ...]:
            document = self._store.document
            names = document.taught_bounds if name == "bounds" else getattr(document.step, name)
            return tuple(options) if names is None else names

        def toggle(key: str) -> None:
            others = tuple(each for each in chosen() if each != key)
            self._set(**{name: others if key in chosen() else (*others, key)})

        def fill(menu: QMenu) -> None:
            menu.addAction("None", lambda: self._set(**{name: ()}))
            menu.addSeparator()
            for key, title in options.items():
                action = menu.addAction(menu_text(title), partial(toggle, key))
                action.setCheckable(True)
                action.setChecked(key in chosen())

        result = button(name.capitalize(), help, lambda: None)
        result.setMenu(refilled(QMenu(result), fill))
        return result

    def _take_words(self) -> None:
        if not self._filling:
            words: dict[str, Any] = {name: each.toPlainText() for name, each in self.fields.items()}
            self._set(**words | {"formula": tuple(filter(str.strip, words["formula"].split("\n")))})

    def _set(self, **changes: Any) -> None:
        document = self._store.document
        if document.step is None:
            return
        step = replace(document.step, **changes)
        try:
            steps.check(step)
        except FileError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.problem.hide()
        self._shown = step, document.place  # or the field would be filled under the cursor
        self._store.reveal(True)  # its author sees all of it
        self._store.edit("Edit Step", stepping.reworded(document, step), repeats=True)

    def _rewrite(self, name: str, rewritten: Callable[[Scene], Scene]) -> None:
        try:
            scene = rewritten(self._scene())
        except FileError as error:
            self._session.notice.emit(str(error))
        else:
            self._store.turn(name, scene, revealed=True)

    def _scene(self) -> Scene:
        """Without a box that merely fits the points, so that a step stays true to others."""
        scene = self._store.workspace.scene
        if scene.layout.box != viewport.fitted(scene.document)[0]:
            return scene
        return replace(scene, layout=replace(scene.layout, box=None))

    def _move(self, by: int) -> None:
        to = self._store.document.place + by
        self._rewrite("Move Step", partial(stepping.with_step_moved, to=to))

    def _choose(self, place: int) -> None:
        if not self._filling and place >= 0:
            self._course.go_to_step(place, revealed=True)

    def _refresh(self) -> None:
        document, step = self._store.document, self._store.document.step
        every = document.lesson.steps if document.lesson else ()
        titles = [
            f"{at}.  {one_line(each.title or 'Untitled')}" for at, each in enumerate(every, 1)
        ]
        self._filling = True
        if titles != [self.list.item(at).text() for at in range(self.list.count())]:
            self.list.clear()
            self.list.addItems(titles)
        self.list.setCurrentRow(document.place if step else -1)
        if step and (step, document.place) != self._shown:
            self._fill(step)
        self._filling, self._shown = False, (step, document.place)
        self._form.setVisible(step is not None)
        self._hint.setVisible(step is None)
        self.up.setEnabled(document.place > 0)
        self.down.setEnabled(document.place + 1 < len(every))
        self.delete.setEnabled(step is not None)

    def _fill(self, step: Step) -> None:
        self.title.setText(step.title)
        for name, field in self.fields.items():
            field.setPlainText(
                "\n".join(step.formula) if name == "formula" else getattr(step, name)
            )
        self.hide_fit.setChecked(step.hide_fit)
        self.problem.hide()
