"""Dates as people and programs write them. As a coordinate, a date is days since 1970-01-01."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal

Order = Literal["day-first", "month-first"]  # of a date such as 01/02/2024
ORDERS: tuple[Order, ...] = ("day-first", "month-first")
EPOCH = datetime(1970, 1, 1)
SECONDS_A_DAY = 86_400

_MONTHS = "january february march april may june july august september october november december"
_NAME, _YEAR = r"(?P<month>[a-z]{3,9})\.?", r"(?P<year>\d{4}|\d\d)"
_DAYS = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>\d{4})[-/](?P<month>\d\d)",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",  # nobody puts the month first with dots
        rf"(?P<first>\d\d?)/(?P<second>\d\d?)/{_YEAR}",
        r"(?P<first>\d\d?)-(?P<second>\d\d?)-(?P<year>\d{4})",
        rf"(?P<day>\d\d?)\.?[- ]{_NAME},?[- ]{_YEAR}",
        rf"{_NAME}[- ](?:(?P<day>\d\d?),?[- ])?(?P<year>\d{{4}})",
    )
]
_CLOCK = re.compile(
    r"(?:T|,? )([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([AP]M)?"
    r" ?(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)


def parse(text: str, order: Order = "day-first") -> float | None:
    """The days since 1970 that a stripped cell spells, or None. A time with a zone becomes UTC."""
    if not 6 <= len(text) <= 50:
        return None
    clock = _CLOCK.search(text) if ":" in text else None
    day = _day(text[: clock.start()] if clock else text, order)
    if day is None or clock is None:
        return day
    hour, minute, second, half, sign, zone_hours, zone_minutes = clock.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    ahead = int(f"{sign}1") * (60 * int(zone_hours or 0) + int(zone_minutes or 0))
    return day + (60 * (60 * hours + int(minute) - ahead) + float(second or 0)) / SECONDS_A_DAY


def is_date(text: str) -> bool:
    return any(parse(text, order) is not None for order in ORDERS)


def moment(days: float) -> datetime | None:
    """None outside the years 1 to 9999."""
    with suppress(OverflowError):
        return EPOCH + timedelta(days)
    return None


def days_of(when: datetime) -> float:
    return (when - EPOCH) / timedelta(1)


def spell(when: datetime) -> str:
    """As ISO 8601, without a time of midnight."""
    return when.isoformat(" ").removesuffix(" 00:00:00")


def written(days: float) -> str | None:
    """To the second, or None outside the years 1 to 9999."""
    when = moment(round(days * SECONDS_A_DAY) / SECONDS_A_DAY + 1e-6)
    return spell(when.replace(microsecond=0)) if when else None


@lru_cache(maxsize=4096)
def _day(text: str, order: Order) -> float | None:
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _DAYS)), None)
    if match is None:
        return None
    parts = match.groupdict()
    day, month, year = parts.get("day") or "1", parts.get("month", ""), int(parts["year"])
    if "first" in parts:
        day, month = match.group("first", "second")[:: 1 if order == "day-first" else -1]
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900  # as POSIX has it
    names = enumerate(_MONTHS.split(), 1)
    number = next((k for k, name in names if name.startswith(month.lower())), month)
    with suppress(ValueError):
        return float((date(year, int(number), int(day)) - EPOCH.date()).days)
    return None
