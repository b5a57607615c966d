"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from marginlab.files import archives, limits, numerals
from marginlab.files.content import Content, Format
from marginlab.files.errors import FileError, NoTable
from marginlab.files.isolated import read_isolated
from marginlab.files.layout import Style, find_table
from marginlab.files.sheet_xml import Merged, merged_in_ods, vast_sheets
from marginlab.files.table import Row, Table
from marginlab.wording import quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_OLD_EXCEL = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_STYLE = Style(", ", unit="row", ragged=True)


def recognises(content: Content) -> bool:
    is_old = content.data.startswith(_OLD_EXCEL)
    return is_old or not _PARTS.isdisjoint(archives.zip_names(content.data))


def read(content: Content) -> Table:
    if not content.data.startswith(_OLD_EXCEL):
        archives.check_unpacked_size(content.data, limits.MAX_UNPACKED)
    return read_isolated(read_here, content, "workbook")


def read_here(content: Content) -> Table:
    import python_calamine as calamine

    is_zip = not content.data.startswith(_OLD_EXCEL)
    vast = vast_sheets(content.data) if is_zip else {}
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content.data))
    except calamine.PasswordError:
        raise FileError("The workbook is protected by a password. Save a copy without.") from None
    except calamine.CalamineError:
        raise FileError("The file is no workbook, is damaged, or has a vast sheet.") from None
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        and sheet.visible == calamine.SheetVisibleEnum.Visible
    ]
    sheets = {name: book.get_sheet_by_name(name) for name in names if name not in vast}
    filled = tuple(name for name in names if name in vast or sheets[name].height)
    for name in content.wanted_sheets(names):
        if name in vast:
            raise FileError(f"The sheet {quoted(name)} {vast[name]}")
        merged = sheets[name].merged_cell_ranges
        if merged is None:
            merged = list(merged_in_ods(content.data, name)) if is_zip else []
        try:
            table = find_table(_rows(sheets[name], merged), _STYLE, content.reading)
        except NoTable:
            continue  # a cover sheet
        return replace(table, sheets=filled if len(filled) > 1 else (), sheet=name)
    wanted = content.reading.sheet
    where = f"The sheet {quoted(wanted)}" if wanted else "The workbook"
    raise FileError(f"{where} has no rows of numbers.")


def _rows(sheet: "CalamineSheet", merged: list[Merged]) -> Iterator[Row]:
    """A value in cells that are merged downwards belongs to each of their rows."""
    if sheet.start is None:
        return
    limits.check_extent(min(sheet.height, limits.MAX_ROWS), sheet.width)
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merged:
        if 0 <= (column := left - sheet.start[1]) < sheet.width:
            starts.setdefault(top, []).append((column, bottom))
    running: list[tuple[int, int, str]] = []  # a column, its last row and its text
    for number, row in enumerate(sheet.iter_rows()):
        cells = list(map(_text, row))
        running = [each for each in running if each[1] >= number]
        for column, _, text in running if any(cells) else ():
            cells[column] = text
        running += [(column, bottom, cells[column]) for column, bottom in starts.get(number, ())]
        yield number + 1, cells


def _text(value: object) -> str:
    if isinstance(value, float):
        text = numerals.spell(value)
        # Beside text cells with decimal commas, 1.234 could pass for a thousand and more.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return str(value).upper() if isinstance(value, bool) else str(value)


WORKBOOK = Format("Workbook", (".xlsx", ".xlsm", ".xls", ".ods"), recognises, read)
