"""Numbers and users' words as the window writes them."""

import html
import math
import re

MISSING = "–"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def number(value: float | None, digits: int = 4) -> str:
    """To so many significant digits, with a real minus sign."""
    if value is None or math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"  # adding 0 turns −0 into 0
    if "e+" in text and abs(float(text)) < 1e6:
        text = f"{value:.0f}"  # padding with zeros would claim digits
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def exact(value: float) -> str:
    """The shortest text that reads back as this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def parsed(text: str) -> float:
    """A typed number. A decimal comma and a real minus sign are fine."""
    plain = "".join(text.split()).replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        raise ValueError(f"“{text}” could mean two numbers. Write it without the comma.")
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"“{text}” is not a number.")
    return value


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def one_line(text: str) -> str:
    """Without control characters, which XML forbids."""
    return _CONTROLS.sub(" ", text)


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML that shows the text as it is."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str, longest: int = 60) -> str:
    """Qt reads & in menus and on buttons as marking a shortcut."""
    line = one_line(text)
    return (line if len(line) <= longest else line[: longest - 1] + "…").replace("&", "&&")
