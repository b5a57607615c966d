"""Text formats that declare their columns above the data: ARFF, KEEL, Orange and MLDemos."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from marginlab.files import limits
from marginlab.files.column import Role
from marginlab.files.content import Content, Format
from marginlab.files.delimited import split
from marginlab.files.errors import FileError, Remark
from marginlab.files.layout import Comment
from marginlab.files.numerals import is_number, parse
from marginlab.files.table import Heading, Row, Table, table_of
from marginlab.wording import counted, quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"((?:{_QUOTED}|\\[^,]|[^,])*+),")
_TOKEN = re.compile(rf"{_QUOTED}|[^\s,]+")  # Weka parts values at commas and spaces alike
_VALUES = re.compile(rf"\{{((?:{_QUOTED}|[^}}])*+)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_WEIGHT = re.compile(r"[,\s]\s*+\{\s*([-+.\deE]+)\s*\}$")
_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_DISCRETE = (["d"], ["discrete"])
_FLAGS: dict[str, Role] = {
    **dict.fromkeys(("c", "class"), "class"),
    **dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "aside"),
}


@dataclass(frozen=True)
class _Attribute:
    name: str
    values: tuple[str, ...]  # empty unless it is nominal


def _checked_width(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """Empty cells at the end of a row are let pass."""
    for line, cells in rows:
        if len(cells) < width or "".join(cells[width:]).strip():
            raise FileError(
                f"Line {line} has {counted(len(cells), 'value')} where {width} are declared: "
                f"{quoted(' '.join(cells))}."
            )
        yield line, cells[:width]


def _is_arff(content: Content) -> bool:
    lines = (line.strip().lower() for line in content.opening)
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return bool(re.match(r"@(relation|attribute)(\s|$)", first))


def _read_arff(content: Content) -> Table:
    """Weka's ARFF, dense or sparse, and its relative KEEL."""
    stripped = ((number, line.strip()) for number, line in content.lines())
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    attributes, output = _declarations(lines)
    label = _class_attribute(attributes, output)
    headings = [Heading(a.name, "class" if a is label else "data", a.values) for a in attributes]
    zeros = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    has_percent = any("%" in value for attribute in attributes for value in attribute.values)
    remarks: list[Remark] = []

    def rows() -> Iterator[Row]:
        for number, line in lines:
            if "%" in line:
                line = _without_comment(line, has_percent=has_percent)
            if line.endswith("}") and (weight := _WEIGHT.search(line)):
                line = line[: weight.start()]
                if not remarks and parse(weight[1]) != 1:
                    ending = f"Line {number} ends in {{{weight[1]}}}"
                    remarks.append(Remark(f"{ending}, but every row counts once."))
            yield _row(number, line, zeros)

    return table_of(headings, _checked_width(rows(), len(headings))).remarking(*remarks)


def _without_comment(line: str, *, has_percent: bool) -> str:
    """Where a declared value has a % in it, only one after a space starts a comment."""
    match = _BEFORE_COMMENT.match(line)
    kept = match[0] if match else line
    return line if has_percent and not kept[-1:].isspace() else kept.rstrip()


def _declarations(lines: Iterator[tuple[int, str]]) -> tuple[list[_Attribute], str | None]:
    attributes: list[_Attribute] = []
    output = None
    for number, line in lines:
        keyword = re.split(r"[\s%]", line)[0].lower()
        if keyword == "@data":
            return attributes, output
        if match := _ATTRIBUTE.match(line):
            attributes.append(_attribute(_unquoted(match[1]), match[2]))
        elif keyword in ("@output", "@outputs"):
            output = _unquoted(line[len(keyword) :])
        elif keyword not in ("@relation", "@input", "@inputs"):
            raise FileError(f"Line {number} is no ARFF declaration: {quoted(line)}.")
    raise FileError("The ARFF file has no @data line.")


def _attribute(name: str, kind: str) -> _Attribute:
    if kind.lower().startswith("relational"):
        raise FileError(f"The attribute {quoted(name)} is relational: it has a table in each row.")
    inside = match[1] if (match := _VALUES.match(kind)) else ""
    values = _split(inside) if "," in inside else _TOKEN.findall(inside)
    return _Attribute(name, tuple(map(_unquoted, values)))


def _class_attribute(attributes: list[_Attribute], output: str | None) -> _Attribute | None:
    """KEEL names it. In ARFF it is called class, or is the only nominal one, or is the last."""
    nominal = [attribute for attribute in attributes if attribute.values]
    named = [a for a in attributes if a.name.lower() == (output or "class").lower()]
    for candidates in (named, nominal, [a for a in attributes[-1:] if a.values]):
        if len(candidates) == 1:
            return candidates[0]
    return None


def _row(number: int, line: str, zeros: list[str]) -> Row:
    if not line.startswith("{"):
        cells = _split(line) if "," in line else []
        if len(cells) < len(zeros):
            cells = _TOKEN.findall(line)
        return number, list(map(_unquoted, cells)) if "'" in line or '"' in line else cells
    cells = zeros.copy()
    for entry in filter(str.strip, _split(line.strip("{}"))):
        match = re.fullmatch(r"([0-9]{1,9})\s+(.+)", entry.strip())
        if not match or int(match[1]) >= len(cells):
            raise FileError(f"Line {number}: {quoted(entry.strip())} is no index and value.")
        cells[int(match[1])] = _unquoted(match[2])
    return number, cells


def _split(text: str) -> list[str]:
    return _CELL.findall(text + ",") if "'" in text or '"' in text else text.split(",")


def _unquoted(text: str) -> str:
    text = text.strip()
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text


def _orange_separator(content: Content) -> str | None:
    """The one that shows the second and third lines to be Orange's."""
    for separator in "\t,;" if len(content.opening) > 3 else "":
        types, flags = (line.replace('"', "").split(separator) for line in content.opening[1:3])
        # A discrete column may list its values in place of a type.
        typed = all(t.strip() in _TYPES or " " in t or not t for t in types)
        flagged = all(w in _FLAGS or "=" in w for flag in flags for w in flag.split()[:1])
        is_data = any(is_number(cell) and " " not in cell for cell in map(str.strip, types))
        is_marked = _TYPES & {*types} or "class" in flags
        if typed and flagged and not is_data and len(types) > 1 and is_marked:
            return separator
    return None


def _read_orange(content: Content) -> Table:
    """Under the names, a row of types and a row of flags."""
    rows = split(content.lines(), _orange_separator(content) or "\t")
    names, types, flags = [*(cells for _, cells in islice(rows, 3)), [], []][:3]
    columns = zip_longest(names, types[: len(names)], flags[: len(names)], fillvalue="")
    headings = [_orange_heading(*map(str.strip, column)) for column in columns]
    plain = [index for index, each in enumerate(headings) if each.role in ("data", "class")]
    discrete = [i for i in plain if headings[i].declared or types[i : i + 1] in _DISCRETE]
    if len(plain) > 2 and len(discrete) == 1 and all(each.role != "class" for each in headings):
        headings[discrete[0]] = headings[discrete[0]]._replace(role="class")
    data = (
        (line, ["" if c in ("~", ".") else c for c in cells] + [""] * (len(names) - len(cells)))
        for line, cells in rows
        if not isinstance(cells, Comment) and "".join(cells).strip()
    )
    return table_of(headings, _checked_width(data, len(names)), comma_means=",")


def _orange_heading(name: str, kind: str, flags: str) -> Heading:
    unflagged: Role = "spare" if kind in ("s", "string", "text") else "data"
    role = next((_FLAGS[word] for word in flags.split() if word in _FLAGS), unflagged)
    values = re.split(r"(?<!\\) +", kind) if " " in kind else []
    return Heading(name, role, tuple(value.replace("\\ ", " ") for value in values))


def _is_mldemos(content: Content) -> bool:
    first, second = [*filter(str.strip, content.opening[:5]), "", ""][:2]
    sizes, cells = re.fullmatch(r"\s*[0-9]{1,9}\s+([1-9][0-9]{0,3})\s*", first), second.split()
    return sizes is not None and len(cells) == int(sizes[1]) + 2 and cells[-1].isdecimal()


def _read_mldemos(content: Content) -> Table:
    """A line "count dimensions", rows of coordinates, label and flag, then settings."""
    rows = ((number, line.split()) for number, line in content.lines() if line.strip())
    count, dimensions = map(int, next(rows)[1])
    limits.check_extent(count, dimensions)
    axes = ["x", "y"] if dimensions == 2 else [f"x{k + 1}" for k in range(dimensions)]
    headings = [*map(Heading, axes), Heading("label", "class"), Heading("flag", "aside")]
    table = table_of(headings, _checked_width(islice(rows, count), len(headings)))
    if len(table) < count:
        raise FileError(
            f"The first line promises {counted(count, 'point')}, but the file has {len(table):,}."
        )
    return table


ARFF = Format("ARFF and KEEL", (".arff", ".dat"), _is_arff, _read_arff)
ORANGE = Format(
    "Orange", (".tab",), lambda content: _orange_separator(content) is not None, _read_orange
)
MLDEMOS = Format("MLDemos", (".ml",), _is_mldemos, _read_mldemos)
