"""JSON data: records, one record a line, columns, rows, and the layouts that pandas writes."""

import re
from collections.abc import Iterable
from typing import Any

from marginlab.files import jsontext, limits
from marginlab.files.content import AS_IT_SHOWS, Content, Format, Reading
from marginlab.files.errors import FileError
from marginlab.files.layout import Style, find_table
from marginlab.files.table import Heading, Table, table_of

# Numbers stay text, to meet the same checks and messages as in any other table.
_AS_TEXT: dict[str, Any] = {"parse_float": str, "parse_int": str, "parse_constant": str}
_START = re.compile(r'\s*(\{\s*["}]|\[\s*([{\["\]]|-?\d[^\]\n]*,))')
_LINE_AFTER_LINE = re.compile(r"\s*+[^\n]*[}\]][ \t]*\n\s*[{\[]")
_NO_TABLE = 'The JSON holds no table of points, such as [{"x": 1, "y": 2, "label": "a"}, …].'


def read(content: Content) -> Table:
    reading = content.reading
    if _LINE_AFTER_LINE.match(content.text):
        limits.check_extent(sum(1 for _, line in content.lines() if line.strip()) - 1, 1)
        lines = ((number, line) for number, line in content.lines() if line.strip())
        return _table([jsontext.parse(line, number, **_AS_TEXT) for number, line in lines], reading)
    return _table(jsontext.parse(content.text, **_AS_TEXT), reading)


def _table(value: Any, reading: Reading = AS_IT_SHOWS) -> Table:
    if reading.bare and _is_list_of(value, str):
        value = [[item] for item in value]
    if _is_list_of(value, dict):
        names = list(dict.fromkeys(name for record in value for name in record))
        limits.check_extent(len(value), len(names))
        return _named(names, ([record.get(name) for name in names] for record in value))
    if _is_list_of(value, list):
        rows = ((number, list(map(_text, row))) for number, row in enumerate(value, 1))
        return find_table(rows, Style(unit="row", comma_means=".", localised=False), reading)
    if not isinstance(value, dict):
        raise FileError(_NO_TABLE)
    if _is_list_of(value.get("columns"), str) and _is_list_of(value.get("data"), list):
        return _table([value["columns"], *value["data"]], Reading(header=True))
    lists = {name: item for name, item in value.items() if isinstance(item, list) and item}
    nested = [item for item in lists.values() if _is_list_of(item, dict)]
    if len(nested) == 1 or (len(lists) == 1 and _is_list_of(next(iter(lists.values())), list)):
        return _table((nested or list(lists.values()))[0], reading)
    if not lists and _is_list_of(list(value.values()), dict):
        return _from_nested(value)
    return _from_columns(lists)


def _from_nested(value: dict[str, dict[str, Any]]) -> Table:
    """pandas numbers the rows, in the outer keys or in the inner ones."""
    keys = list(dict.fromkeys(key for inner in value.values() for key in inner))
    if all(map(str.isdecimal, value)) and not all(map(str.isdecimal, keys)):
        return _table(list(value.values()))
    limits.check_extent(len(keys), len(value))
    return _named(list(value), ([inner.get(key) for inner in value.values()] for key in keys))


def _from_columns(lists: dict[str, list[Any]]) -> Table:
    columns: list[tuple[str, Any]] = []
    for name, items in lists.items():
        if _is_list_of(items, list) and len({len(item) for item in items}) == 1:
            columns += [(f"{name}{k}", c) for k, c in enumerate(zip(*items, strict=True), 1)]
        else:
            columns.append((name, items))
    if len(columns) < 2:
        raise FileError(_NO_TABLE)
    if len({len(items) for _, items in columns}) > 1:
        raise FileError("The lists in the JSON differ in length, so they are no table's columns.")
    rows = zip(*(items for _, items in columns), strict=True)
    return _named([name for name, _ in columns], rows)


def _named(names: list[str], rows: Iterable[Iterable[Any]]) -> Table:
    numbered = ((number, list(map(_text, row))) for number, row in enumerate(rows, 1))
    return table_of(list(map(Heading, names)), numbered, unit="record")


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        return "[…]"
    return "" if value is None else str(value).lower()


RECORDS = Format("JSON", (".json", ".jsonl"), lambda c: bool(_START.match(c.text)), read)
