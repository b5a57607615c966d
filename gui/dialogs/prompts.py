"""Short questions, warnings and forms. Their text is always plain."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from marginlab.gui.formats import exact, parsed
from marginlab.gui.state.store import Store
from marginlab.gui.widgets.basic import column, label

Answer = Literal["save", "discard", "discard all", "cancel"]
_Button = QMessageBox.StandardButton


def _box(parent: QWidget, text: str, more: str, buttons: QMessageBox.StandardButton) -> QMessageBox:
    # The informative text ignores the text format, so it is not used.
    box = QMessageBox(QMessageBox.Icon.Warning, "Marginlab", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{more}")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def warn(parent: QWidget, what: str, why: str) -> None:
    _box(parent, what, why, _Button.Ok).open()


def about_unsaved(parent: QWidget, name: str, others: Sequence[str] = ()) -> Answer:
    """`others` are the names that will be asked about next, unless all are given up at once."""
    more = "They are not in any file yet."
    buttons = _Button.Save | _Button.Discard | _Button.Cancel
    if others:
        more += f" Nor are the changes to {', '.join(f'“{each}”' for each in others)}."
        buttons |= _Button.NoToAll
    box = _box(parent, f"Save the changes to “{name}”?", more, buttons)
    box.setDefaultButton(_Button.Save)
    if others:
        box.button(_Button.Discard).setText("Discard")  # some desktops say "Close without Saving"
        box.button(_Button.NoToAll).setText("Discard All")
    answers: dict[int, Answer] = {
        _Button.Save: "save",
        _Button.Discard: "discard",
        _Button.NoToAll: "discard all",
    }
    return answers.get(box.exec(), "cancel")


def about_changed_file(parent: QWidget, name: str) -> Literal["rename", "replace", "cancel"]:
    what = f"“{name}” has been changed by another window or program."
    why = "Replacing it would lose those changes. Save under another name to keep both."
    box = _box(parent, what, why, _Button.Save | _Button.Discard | _Button.Cancel)
    box.button(_Button.Save).setText("Save As…")
    box.button(_Button.Discard).setText("Replace")
    box.setDefaultButton(_Button.Save)
    answer = box.exec()
    if answer == _Button.Save:
        return "rename"
    return "replace" if answer == _Button.Discard else "cancel"


def file_to_open(parent: QWidget, title: str, folder: str, patterns: str) -> Path | None:
    filters = f"All files (*);;Scenes and data ({patterns})"  # content decides, not the extension
    name, _ = QFileDialog.getOpenFileName(parent, title, folder, filters)
    return Path(name) if name else None


def folder_to_open(parent: QWidget, title: str, folder: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, folder)
    return Path(name) if name else None


def file_to_save(parent: QWidget, title: str, stem: Path, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` gives the title of each extension. The path ends in one of them."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    suggestion = f"{stem}{next(iter(kinds))}" if len(kinds) == 1 else str(stem)
    name, chosen = QFileDialog.getSaveFileName(parent, title, suggestion, ";;".join(filters))
    if not name:
        return None
    if Path(name).suffix.lower() in kinds:
        return Path(name)
    path = Path(name + filters.get(chosen, next(iter(kinds))))
    if path.exists():  # the dialog could not ask, as it did not know this name
        taken = f"“{path.name}” already exists."
        box = _box(parent, taken, "Replace it?", _Button.Yes | _Button.No)
        return path if box.exec() == _Button.Yes else None
    return path


class Form(QDialog):
    """`apply` may raise ValueError, which is shown while the form stays open."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        help: str,
        fields: Mapping[str, QWidget],
        apply: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self.fields, self._apply = fields, apply
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        rows = QFormLayout()
        for name, field in fields.items():
            field.setAccessibleName(name)
            rows.addRow(name, field)
        self.problem = label(role="bad", wrap=True)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        hint = label(help, "faint", wrap=True)
        self.setLayout(column(hint, rows, self.problem, buttons, margin=14))
        self.setMinimumWidth(380)

    def accept(self) -> None:
        try:
            self._apply()
        except ValueError as error:
            self.problem.setText(str(error))
        else:
            super().accept()


def ask_numbers(
    parent: QWidget,
    title: str,
    help: str,
    defaults: Mapping[str, float],
    apply: Callable[..., None],
) -> None:
    fields = {name: QLineEdit(exact(value)) for name, value in defaults.items()}
    Form(
        parent, title, help, fields, lambda: apply(*(parsed(f.text()) for f in fields.values()))
    ).open()


def ask_note(parent: QWidget, store: Store) -> None:
    def apply() -> None:
        store.revise("Change Note", title=title.text(), note=note.toPlainText())

    title, note = QLineEdit(store.document.title), QPlainTextEdit(tabChangesFocus=True)
    note.setPlainText(store.document.note)
    note.setMinimumSize(460, 200)
    help = "They are saved with the scene, and shown above the canvas."
    Form(parent, "Title and Note", help, {"Title": title, "Note": note}, apply).open()
