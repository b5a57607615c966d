"""The import dialog's choices about the file itself. Each has the file read again."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from marginlab.files import Table
from marginlab.gui.dialogs import prompts
from marginlab.gui.widgets.basic import Chooser, describe
from marginlab.import_jobs import ImportRequest

AS_SHOWN = ("", "As the file shows", "")
_ANSWERS = {"": None, "yes": True, "no": False}
_ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western European",
    "mac-roman": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese, Shift JIS",
    "euc-jp": "Japanese",
    "cp949": "Korean",
}
_WHERE = "Only the rows with that value, or with != the others. Part conditions with semicolons."


class FileOptions:
    """Adds its rows to a form, and keeps the request that they stand for."""

    def __init__(
        self, form: QFormLayout, request: ImportRequest, folder: str, changed: Callable[[], None]
    ) -> None:
        self.request = replace(request, ask=True)
        self._form, self._folder, self._changed = form, folder, changed
        self.sheet = Chooser("Sheet", "The file holds several tables", self._revise)
        self.header = Chooser("First row", "Whether it holds the columns' names", self._revise)
        self.comments = Chooser("# lines", "What a line such as #1,2,3 is", self._revise)
        self.encoding = Chooser("Encoding", "Choose another if names look wrong", self._revise)
        self.labels = Chooser("Labels from", "They may be in a second file", self._choose_labels)
        self.where = QLineEdit(placeholderText="All, or column=value")
        describe(self.where, "Keep rows", _WHERE)
        self.where.setMinimumHeight(self.header.sizeHint().height())
        self.where.editingFinished.connect(self._revise)
        self.header.offer([AS_SHOWN, ("yes", "Names", ""), ("no", "Data", "")], "")
        self.comments.offer([AS_SHOWN, ("yes", "Comments", ""), ("no", "Data", "")], "")
        encodings = ((name, f"{script} ({name})", "") for name, script in _ENCODINGS.items())
        self.encoding.offer([AS_SHOWN, *encodings], "")
        self._offer_labels(None)
        controls: list[QWidget] = [self.sheet, self.header, self.comments, self.encoding]
        for control in (*controls, self.labels, self.where):
            form.addRow(control.accessibleName(), control)

    def show(self, table: Table) -> None:
        """Offers only what bears on this kind of file."""
        self.sheet.offer(((name, name, "") for name in table.sheets), table.sheet or "")
        reading = replace(self.request.reading, sheet=self.sheet.key or None)
        self.request = replace(self.request, reading=reading)
        has_tags = any(remark.about == "comments" for remark in table.remarks)
        is_text = isinstance(self.request.source, Path) and table.sheet is None
        self._form.setRowVisible(self.sheet, bool(table.sheets))
        self._form.setRowVisible(self.comments, has_tags or bool(self.comments.key))
        self._form.setRowVisible(self.encoding, is_text)

    def _choose_labels(self, key: str) -> None:
        path = self.request.labels if key else None
        if key == "other":
            parent = self.labels.window()
            path = prompts.file_to_open(parent, "Open Labels", self._folder, "*") or path
        self._offer_labels(path)
        self._revise()

    def _offer_labels(self, path: Path | None) -> None:
        self._second_file = path
        second = [("second", path.name, str(path))] if path else []
        self.labels.offer(
            [("", "This file", ""), *second, ("other", "Another file…", "")], "second"
        )

    def _revise(self, _: str = "") -> None:
        reading = replace(
            self.request.reading,
            sheet=self.sheet.key or None,
            encoding=self.encoding.key or None,
            header=_ANSWERS[self.header.key],
            comments=_ANSWERS[self.comments.key],
        )
        where = self.where.text()
        request = replace(self.request, reading=reading, labels=self._second_file, where=where)
        if request != self.request and self.where.isVisible():  # closing ends the editing too
            self.request = request
            self._changed()
