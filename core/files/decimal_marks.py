"""Whether a column of text writes its decimals with a point or with a comma."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from marginlab.files import numerals
from marginlab.files.column import SAMPLE, Column, TextColumn
from marginlab.files.numerals import Decimal


def with_marks(
    columns: Sequence[TextColumn], comma_means: Decimal | None, *, localised: bool
) -> tuple[Column, ...]:
    """A column's own cells decide its decimal mark, then those of the other columns."""
    shown = [_decimal_mark(column.joined) if column.numeric else None for column in columns]
    others = {mark for mark in shown if mark}
    shared = next(iter(others)) if len(others) == 1 else None
    unsettled = None if others else comma_means
    return tuple(
        replace(
            column,
            decimal=own or shared or (unsettled if "," in column.joined else "."),
            mark_in_doubt=localised and not (own or shared) and _may_group(column, comma_means),
        )
        for column, own in zip(columns, shown, strict=True)
    )


def _decimal_mark(joined: str) -> Decimal | None:
    """The decimal mark that most of a column's first telling cells prove."""
    if "," not in joined and "." not in joined:
        return None
    votes: Counter[Decimal] = Counter()
    for count in (SAMPLE if "," in joined else SAMPLE // 10, None):
        cells = TextColumn(joined).cells(count)
        for cell in dict.fromkeys(cells):
            if mark := numerals.mark_shown(cell):
                votes[mark] += 1
            if votes.total() == 9:
                break
        if votes or not any(map(numerals.is_number, cells[:SAMPLE])):
            break
    return votes.most_common(1)[0][0] if votes else None


def _may_group(column: TextColumn, comma_means: Decimal | None) -> bool:
    """Whether a mark that is taken as decimal may well part thousands: 30.000 beside 900."""
    mark = "," if comma_means == "," and "," in column.joined else "."
    if mark not in column.joined or not column.numeric:
        return False
    cells = [cell for cell in column.cells(SAMPLE * 10) if numerals.is_number(cell)]
    is_mixed = any(mark not in cell for cell in cells)
    are_round = all(f"{mark}000" in cell for cell in cells)
    return is_mixed or are_round or (mark == "." and comma_means == ",")
