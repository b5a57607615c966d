from datetime import datetime

import pytest

from marginlab.box import Box
from marginlab.gui.figure.axis import DateScale
from marginlab.gui.figure.marks import Figure


def days(text):
    return (datetime.fromisoformat(text) - datetime(1970, 1, 1)).total_seconds() / 86400


@pytest.mark.parametrize(
    ("low", "high", "first", "label", "caption"),
    [
        ("1958-03-01", "2024-01-01", "1960-01-01", "1960", "t (1958–2024)"),
        ("2024-01-30", "2025-01-02", "2024-03-01", "Mar 2024", "t (2024–2025)"),
        ("2024-01-30", "2024-03-01", "2024-02-05", "5 Feb", "t (2024)"),
        ("2024-01-30 09:10", "2024-01-30 17:00", "2024-01-30 10:00", "10:00", "t (30 Jan 2024)"),
    ],
)
def test_ticks_stand_at_round_dates(plot_of, low, high, first, label, caption):
    low, high = days(low), days(high)
    axis = plot_of(Figure(x=DateScale("t"), box=Box(low, high, 0, 1))).axes[0]
    ((step, ticks),) = axis.tickValues(low, high, 600)
    assert ticks[0] == pytest.approx(days(first), abs=1e-8) and 4 <= len(ticks) <= 8
    assert (axis.tickStrings(ticks, 1, step)[0], axis.caption) == (label, caption)


def test_beyond_the_calendar_the_ticks_are_numbers(plot_of):
    axis = plot_of(Figure(x=DateScale("t"), box=Box(0, 1e9, 0, 1))).axes[0]
    assert (axis.tickStrings([2e8], 1, 2e8), axis.caption) == (["2e8"], "t")
