"""Numbers and missing values as people and programs write them, and how text is told from them."""

import re
from typing import Literal

Decimal = Literal[".", ","]

# What a spreadsheet shows for a failed formula, in any language: #DIV/0!, #WERT!, #¿NOMBRE?
SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[A-ZÀ-ÞА-Я/0]+[!?]|#N/[AD]|#NV\b|Err:5\d\d")
_MISSING_LABELS = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "<null>", "?"})
# These could be the name of a class, but not a coordinate.
_MISSING_NUMBERS = frozenset({"none", "-nan", "n.a.", "nat", "-", "--", "–", "—", ".", "~"})

_CURRENCY = r"[A-Z]{0,2}\$|[¢£¥₠-₿￥]"
UNIT = re.compile(rf"{_CURRENCY}|[%％]")
_AMOUNTS = (
    re.compile(rf"(?P<sign>[+-]?)(?:{_CURRENCY}) *(?P<number>.+)"),
    re.compile(rf"(?P<sign>)(?P<number>.*\d) ?(?:{UNIT.pattern})"),
    re.compile(rf"(?:{_CURRENCY})? *(?P<sign>\()(?:{_CURRENCY})?(?P<number>[\d.,]+)\)"),  # a debt
)

_PLAIN_SIGNS = str.maketrans("−–‐‑－＋．\xa0\u202f\u2009’", "-----+.   '")
_EXPONENT = r"(?:[eEdD](?P<power>[+-]?\d+))?"
_INFINITY = re.compile(r"[+-]?(?:inf|infinity|∞)", re.IGNORECASE)
_FORMULA = ("=", "+", "-", "@")
_COMMENT = ("#", "%", "//")


def _grammar(decimal: str, grouping: str) -> re.Pattern[str]:
    # Groups of two are India's: 12,34,567.
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{grouping} '])(?:\d{{2,3}}(?P=gap))*\d{{3}}"
    return re.compile(
        rf"(?P<sign>[+-]?)(?=[{decimal}]?\d)(?P<whole>{grouped}|\d*)"
        rf"(?:[{decimal}](?P<part>\d{'*' if decimal == '.' else '+'}))?{_EXPONENT}"
    )


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def parse(text: str, decimal: Decimal = ".") -> float | None:
    """The number that a stripped cell spells, which may be infinite, or None. 5% and $5 are 5."""
    if (number := parse_bare(text, decimal)) is not None or not UNIT.search(text):
        return number
    for pattern in _AMOUNTS:
        if match := pattern.fullmatch(text.translate(_PLAIN_SIGNS)):
            return parse_bare(match["sign"].replace("(", "-") + match["number"], decimal)
    return None


def parse_bare(text: str, decimal: Decimal = ".") -> float | None:
    """Likewise, for a number with no per cent or currency sign."""
    if not text.isascii():
        text = text.translate(_PLAIN_SIGNS)
    if match := _GRAMMARS[decimal].fullmatch(text):
        sign, whole, gap, part, power = match.group("sign", "whole", "gap", "part", "power")
        digits = whole.replace(gap, "") if gap else whole
        return float(f"{sign}{digits}.{part or 0}e{power or 0}")
    return float(text.replace("∞", "inf")) if _INFINITY.fullmatch(text) else None


def is_number(text: str) -> bool:
    return parse(text, ".") is not None or parse(text, ",") is not None


def is_missing(text: str) -> bool:
    return is_missing_label(text) or text.lower() in _MISSING_NUMBERS


def is_missing_label(text: str) -> bool:
    return text.lower() in _MISSING_LABELS or bool(SPREADSHEET_ERROR.fullmatch(text))


def unit_of(text: str) -> str:
    return match[0] if (match := UNIT.search(text)) else ""


def is_word(text: str) -> bool:
    return not is_missing(text) and not is_number(text)


def resembles_a_number(text: str) -> bool:
    """True of a number and of a slip such as 1O.5, but not of "2019 sales"."""
    return bool(re.match(r"[-+−]?[.,]?\d", text)) and not re.search(r"[^\W\d]{2}", text)


def mark_shown(text: str) -> Decimal | None:
    """The decimal mark that a cell proves: 0,5 and 1,234.5 prove one, 12 and 1,234 do not."""
    with_point, with_comma = parse(text, "."), parse(text, ",")
    if (with_point is None) == (with_comma is None):
        return None
    return "," if with_point is None else "."


def reads_two_ways(text: str) -> bool:
    with_point, with_comma = parse(text, "."), parse(text, ",")
    return with_point is not None and with_comma is not None and with_point != with_comma


def spell(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    text = repr(number)
    return text[:-2] if text.endswith(".0") else text


def guard_cell(text: str) -> str:
    """With the apostrophe by which spreadsheets mark text, if it could be taken for a formula."""
    bare = text.lstrip("'")
    could_run = bare.lstrip().startswith(_FORMULA) and (unit_of(bare) or not is_number(bare))
    return f"'{text}" if could_run else text


def unguard_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and guard_cell(text[1:]) == text else text


def guard_heading(text: str) -> str:
    """Likewise, and also if it could be taken for a number or a comment."""
    bare = text.lstrip("'")
    is_name = is_word(bare) and not resembles_a_number(bare)
    return text if is_name and not bare.startswith(_FORMULA + _COMMENT) else f"'{text}"


def unguard_heading(text: str) -> str:
    return text[1:] if text.startswith("'") and guard_heading(text[1:]) == text else text
