"""Round dates for the ticks of an axis whose values are days since 1970."""

import math
from datetime import datetime, timedelta

from marginlab.files import dates

_MONTH = 365.25 / 12
_MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SECONDS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
_YEARS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_STEPS = (
    *(seconds / dates.SECONDS_A_DAY for seconds in _SECONDS),
    *(1, 2, 7, 14),
    *(months * _MONTH for months in (1, 2, 3, 6, *(12 * years for years in _YEARS))),
)
_A_MONDAY = 4  # 5 January 1970


def covers(low: float, high: float) -> bool:
    """Whether the calendar reaches that far, and the range is long enough for a clock."""
    return bool(dates.moment(low) and dates.moment(high)) and high - low > 2 * _STEPS[0]


def ticks(low: float, high: float, apart: float) -> tuple[float, list[float]]:
    """A round step of at least `apart` days, and the ticks from low to high."""
    step = next((each for each in _STEPS if each >= apart), _STEPS[-1])
    if step < _MONTH:
        start = _A_MONDAY if step >= 7 else 0
        counts = range(math.ceil((low - start) / step), math.floor((high - start) / step) + 1)
        return step, [start + count * step for count in counts]
    first, last = (12 * _moment(end).year + _moment(end).month - 1 for end in (low, high))
    every = round(step / _MONTH)
    months = range(first + -first % every, last + 1, every)
    starts = (dates.days_of(datetime(month // 12, month % 12 + 1, 1)) for month in months)
    return step, [day for day in starts if day >= low]


def tick_label(days: float, step: float) -> str:
    when = _moment(days)
    month = _MONTH_NAMES[when.month - 1]
    if step >= _MONTH:
        return str(when.year) if step > 11 * _MONTH else f"{month} {when.year}"
    if when.hour == when.minute == when.second == 0:
        return f"{when.day} {month}"
    return f"{when:%H:%M:%S}" if step * dates.SECONDS_A_DAY < 59 else f"{when:%H:%M}"


def period(low: float, high: float) -> str:
    """What the ticks of a short range leave out: the year, or the whole date."""
    first, last = _moment(low), _moment(high)
    if first.date() == last.date():
        return f"{first.day} {_MONTH_NAMES[first.month - 1]} {first.year}"
    return str(first.year) if first.year == last.year else f"{first.year}–{last.year}"


def _moment(days: float) -> datetime:
    seconds = round(days * dates.SECONDS_A_DAY)
    return dates.EPOCH + min(timedelta(seconds=seconds), datetime.max - dates.EPOCH)
