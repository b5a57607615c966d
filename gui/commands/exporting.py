"""Figures with options, and handouts."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from marginlab import files, lessons
from marginlab.document import Scene
from marginlab.gui.commands.saving import Saving
from marginlab.gui.dialogs import prompts
from marginlab.gui.dialogs.figure_options import FigureDialog
from marginlab.gui.handout import handout
from marginlab.gui.state.course import Course
from marginlab.gui.state.job_queue import CANCELLED, Request
from marginlab.gui.state.session import Session
from marginlab.gui.views.host import ViewHost
from marginlab.gui.widgets.basic import check_box
from marginlab.worker import Job


def ask_for_figure(parent: QWidget, session: Session, host: ViewHost, saving: Saving) -> None:
    FigureDialog(parent, session, host.views, saving.export_figure).open()


def ask_for_handout(parent: QWidget, session: Session, course: Course) -> None:
    store = session.store
    answers = check_box("With the answers", "Show all that the steps hide", lambda _: None)
    whole = check_box("The whole course", "Every lesson, and not just this one", lambda _: None)
    whole.setEnabled(course.active)

    def scene_of(entry: lessons.Entry) -> Scene:
        try:
            opened = course.workspaces.get(entry.path)
            return lessons.titled(opened.scene if opened else entry.scene(), entry.name)
        except files.FileError as error:
            raise ValueError(f"{entry.path.name}: {error}") from None

    def write() -> None:
        name = Path(store.workspace.name).stem
        scenes = [lessons.titled(store.workspace.scene, name)]
        if whole.isChecked():
            name, scenes = course.entries[0].path.parent.name, list(map(scene_of, course.entries))
        stem = Path(session.preferences.text("folder")) / (name + "-answers" * answers.isChecked())
        if path := prompts.file_to_save(parent, "Export Handout", stem, {".pdf": "PDF document"}):
            _write_handout(parent, session, scenes, answers.isChecked(), path)

    help = "A PDF with each step's text, formula and pictures."
    prompts.Form(
        parent, "Export Handout", help, {"Answers": answers, "Lessons": whole}, write
    ).open()


def _write_handout(
    parent: QWidget, session: Session, scenes: Sequence[Scene], answers: bool, path: Path
) -> None:
    """Every step must be fitted, so a worker draws it."""

    def failed(reason: str) -> None:
        if reason != CANCELLED:
            prompts.warn(parent, f"Could not write {path.name}.", reason)

    def save(path: Path, content: bytes) -> None:
        try:
            files.write_bytes(path, content)
        except files.FileError as error:
            failed(str(error))
        else:
            session.done.emit(f"Exported {path.name}.")

    job = Job(handout, (scenes, answers), may_refuse=True)
    request = Request(f"handout {path}", "Drawing the handout", job, partial(save, path), failed)
    session.study_queue.submit(request)
