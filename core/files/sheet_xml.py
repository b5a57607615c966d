"""What the workbook library does not tell, read from the workbook's own XML."""

import io
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

from marginlab.files import archives, limits

Corner = tuple[int, int]  # a row and a column, from 0
Merged = tuple[Corner, Corner]

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]{1,9})"[^>]*+(?<!/)>(?!</)')
_MERGED_DOWN = re.compile(rb'number-rows-spanned="(?!1")')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_MOST_EMPTY = 5_000_000  # cells, which take the library 160 MB


def vast_sheets(data: bytes) -> dict[str, str]:
    """The refusal for each sheet of an .xlsx that reaches too far.

    The library takes memory for the whole rectangle, which one stray value can make vast.
    """
    parts = archives.zip_members(data, limits.MAX_UNPACKED, ".xml")
    refusals = {PurePosixPath(part).name: text for part, xml in parts if (text := _refusal(xml))}
    if not refusals:
        return {}
    book, links = (
        ElementTree.fromstring(next(archives.zip_members(data, limits.MAX_UNPACKED, name))[1])
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    return {
        sheet.get("name", ""): refusals[files[value]]
        for sheet in book.iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and files.get(value) in refusals
    }


def _refusal(xml: bytes) -> str | None:
    first_rows: dict[bytes, bytes] = {}  # of each column that holds something
    count, last = 0, None
    for last in _FILLED_CELL.finditer(xml):
        first_rows.setdefault(last[1], last[2])
        count += 1
    if last is None:
        return None
    left, right = (pick(first_rows, key=_column_number) for pick in (min, max))
    width = _column_number(right) - _column_number(left) + 1
    area = width * (int(last[2]) - min(map(int, first_rows.values())) + 1)
    if width <= limits.MAX_COLUMNS and area <= min(limits.MAX_CELLS, _MOST_EMPTY + 20 * count):
        return None
    far = [last[1] + last[2]] + [right + first_rows[right]] * (last[1] != right)
    return (
        f"reaches to cell {b' and to '.join(far).decode()}, and so spans {area:,} cells, "
        "which is beyond the limits. If a value out there is a stray one, delete it."
    )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters)))


def merged_in_ods(data: bytes, sheet: str) -> Iterator[Merged]:
    """The first and last cell of each merged range. Any other kind of workbook has none."""
    for _, xml in archives.zip_members(data, limits.MAX_UNPACKED, "content.xml"):
        if not _MERGED_DOWN.search(xml):
            continue
        name, row = None, 0
        for event, node in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
            if (event, node.tag) == ("start", f"{_TABLE}table"):
                name, row = node.get(f"{_TABLE}name"), 0
            elif (event, node.tag) == ("end", f"{_TABLE}table-row"):
                column = 0
                for cell in node if name == sheet else ():
                    if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                        yield (row, column), (row + height - 1, column)
                    column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                row += int(node.get(f"{_TABLE}number-rows-repeated", 1))
                node.clear()
