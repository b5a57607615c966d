"""Where a table settles a matter it is read, and where it does not there is a word about it."""

from datetime import datetime

import numpy as np
import pytest

from marginlab import files
from marginlab.dataset import Dataset
from marginlab.document import Scene
from marginlab.files import Reading
from support.tables import CSV, POINTS, read, read_with_remarks

XY = [(0.5, 1.5), (1.25, 0.25), (2.0, 2.25), (3.5, 1.0), (2.75, 3.0), (4.0, 0.75)]
SIX = Dataset.from_signs(XY, [-1, -1, -1, 1, 1, 1])


def six(template, header="", labels="01"):
    """Rows from {x}, {y}, the {label}, the row's number {k} and a second pair of values {odd}."""
    rows = (
        template.format(x=x, y=y, label=labels[k > 3], k=k, odd=k % 2)
        for k, (x, y) in enumerate(XY, 1)
    )
    return header + "".join(row + "\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "choice", "doubts"),
    [
        (six("{x},{y},{label}"), {}, []),
        (six("{label},{x},{y}"), {}, ["label"]),
        (six("{x},{label},{y}"), {}, ["label"]),
        (six("{label},{x},{y}", labels="12"), {"positive": "2"}, ["label"]),
        (six("{label},{x},{y}", "Class,a,b\n"), {}, []),
        (six("{label},{x},{y}", "y,x1,x2\n"), {}, []),
        (six("{x},{y},{k}.5,{label}", "a,b,c,d\n", "pq"), {"x": 0, "y": 1}, []),
        (six("{x},{y},n{k},{label}", "a,b,c,d\n", "pq"), {"x": 0, "y": 1}, []),
        (six("{label},{x},{y}", "dose,a,b\n", ["10%", "5%"]), {}, []),
        (six("{label},{x},{y}", "day,a,b\n", ["2024-01-01", "2024-02-01"]), {}, []),
        (six("{label},{x},{y}", "cD#kind,C#a,C#b\n"), {}, []),
        (six("{k},{label},{x},{y}", "m#n,c#kind,a,b\n"), {}, []),
        (six("#{k},{x},{y},{label}", "id,x,y,label\n"), {}, []),
        (six("#n{k} {x} {y} {label}", "tag x y label\n"), {}, []),
        (six("{k},{x},{y},{label}", "ID,x,y,label\n").replace("\n3", "\n#3"), {}, ["comments"]),
        (six("{x},{y},{label}") + "#7,7,1\n", {}, ["comments"]),
        (six("{x},{y},{label}") + "#7.5,7,1\n", {}, []),
        (six("{x},{y},{label}", "2019,2020,kind\n", "pq"), {}, ["header"]),
        (six("{x},{y},{label}", "25%,75%,kind\n", "pq"), {}, ["header"]),
        (six("n{k},{x},{y},{label}", "n,x,y,label\n") + "Total,14,8.75,3\n", {}, [None]),
        (six("n{k},{x},{y},{label}", "n,x,y,label\nTotal,14,8.75,3\n"), {}, [None]),
        (six("{x},{y},{label}", labels="pq") + "14,8.75,Sum\n2.33,1.46,Mean\n", {}, [None]),
        (six("{x},{y},{label}", labels=["Partial", "Total"]), {}, []),
        (six("{x},{y},{label}", labels=["Average", "Good"]), {}, []),
        (six("{x},{y},{label}", labels=["EU", "NA"]), {"positive": "NA"}, []),
        (six("{x},{y},{label}", labels=["hId", "hid"]), {"positive": "hid", "negative": "hId"}, []),
        (six("{x}%,${y},{label}"), {}, []),
        (six("{x} %;{y} €;{label}").replace(".", ","), {}, []),
    ],
)
def test_the_right_points_and_the_doubts_about_them(text, choice, doubts):
    document, remarks = read_with_remarks(text, **choice)
    assert (document.points.unnamed(), document.skipped_rows) == (SIX, 0)
    assert list(remarks) == doubts


@pytest.mark.parametrize("header", ["", "class,dose,treated\n", "ill,dose,treated\n"])
def test_of_two_columns_of_classes_the_last_is_taken_with_a_doubt(header):
    text = six("{label},{x},{odd}", header)
    document, remarks = read_with_remarks(text)
    assert (document.points.labels.tolist(), list(remarks)) == ([1, 0] * 3, ["label"])
    document, remarks = read_with_remarks(text, label=0)
    assert (document.points.labels.tolist(), remarks) == (SIX.labels.tolist(), {})


@pytest.mark.parametrize("first", ["0,1", "1990,2003"])
def test_a_first_row_that_could_be_names_is_data_until_the_user_says(first):
    text = six("{x},{y}", first + "\n")
    for header, count, doubts in ((None, 7, ["header"]), (True, 6, []), (False, 7, [])):
        document, remarks = read_with_remarks(text, Reading(header=header))
        assert (len(document.points), list(remarks)) == (count, doubts)


def test_years_over_years_are_data_and_no_header_overrules_the_file():
    assert read_with_remarks("2019,2020\n1990,1995\n2001,2004\n")[1] == {}
    document, _ = read_with_remarks(six("{x},{y}", "2019,2020\n"), Reading(header=False))
    assert document.points.values[0].tolist() == [2019, 2020]
    with pytest.raises(files.FileError, match='Line 1: "x"'):
        read_with_remarks(CSV, Reading(header=False))


def test_years_under_another_row_of_names():
    text = six("{x},{y}", "Sales,Sales\n2019,2020\n")
    assert list(read_with_remarks(text)[1]) == ["header"]
    assert read_with_remarks(text, Reading(header=True))[0].points.columns == ("2019", "2020")


@pytest.mark.parametrize("last", ["Subtotal,3,4", "Yhteensä,14,8.75"])
def test_what_only_looks_like_a_total_is_kept_and_named(last):
    document, remarks = read_with_remarks(
        six("n{k},{x},{y}", "n,x,y\n") + last, task="regress", x=1, y=2
    )
    assert len(document.points) == 7 and "Line 8" in remarks["rows"]


def test_the_user_says_whether_tagged_lines_are_comments():
    text = six("{k},{x},{y},{label}", "n,x,y,label\n").replace("\n3", "\n#3")
    for comments, count in ((True, 5), (False, 6)):
        document, remarks = read_with_remarks(text, Reading(comments=comments))
        assert (len(document.points), remarks) == (count, {})


@pytest.mark.parametrize(
    ("text", "is_doubtful"),
    [
        ("20;900\n30;30.000\n", True),
        ("20;1.250\n30;30.500\n", True),
        ("20\t900\n30\t30.500\n", True),
        ("20,3.600\n30,1.800\n", False),
        ("20.5;900\n30;30.000\n", False),
        ("20;0.900\n30;30.000\n", False),
    ],
)
def test_a_point_that_could_part_thousands(text, is_doubtful):
    assert ("decimal" in read_with_remarks(text)[1]) is is_doubtful
    if is_doubtful:
        document, remarks = read_with_remarks(text, decimal=",")
        assert document.points.values[1, 1] >= 30_000 and not remarks


def test_na_is_missing_unless_named_and_a_spreadsheet_error_always():
    document, remarks = read_with_remarks(six("{x},{y},{label}", labels=["EU", "NA"]))
    assert document.skipped_rows == 3 and '"NA" in 3 rows' in remarks["classes"]
    document = read(CSV + "1,1,#DIV/0!\n2,2,#NAME?\n")
    assert (document.points.unnamed(), document.skipped_rows) == (POINTS, 2)


def test_amounts():
    text = 'a,b\n1,"$1,234.50"\n2,-$3\n3,($4.25)\n4,5\n'
    assert read(text).points.values[:, 1].tolist() == [1234.5, -3, -4.25, 5]
    for cells in (("50%", "0.5"), ("$5", "€5")):
        with pytest.raises(files.FileError, match=r"Line 3.*is not in"):
            read("a,b\n1,{}\n2,{}\n".format(*cells))


MOMENTS = [datetime(2024, 1, 30, 15, 30), datetime(2024, 2, 2), datetime(1969, 12, 1, 0, 5)]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y", "%d-%b-%y"),
        *('"%B %d, %Y"', "%Y-%m", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p"),
    ],
)
def test_dates_are_days_since_1970(form, separator):
    cells = [each.strftime(form) for each in MOMENTS]
    days = [
        (datetime.strptime(cell, form) - datetime(1970, 1, 1)).total_seconds() for cell in cells
    ]
    document, remarks = read_with_remarks(
        "".join(f"{cell}{separator}2.5\n" for cell in ["day", *cells]).replace("2.5", "v", 1)
    )
    assert document.points.values[:, 0] == pytest.approx(np.divide(days, 86400), abs=1e-9)
    assert (document.points.dated, document.points.columns, remarks) == ((0,), ("day", "v"), {})
    assert read(files.points_text(document)).points == document.points
    scene = files.scene_from_text(files.scene_to_text(Scene(document)))
    assert scene.document == document


def test_dates_are_x_wherever_they_stand_and_mark_a_flawed_row_as_data():
    assert read("v,t\n5,1970-01-02\n").points.values.tolist() == [[1, 5]]
    with pytest.raises(files.FileError, match='Line 2: "about 5"'):
        read("t,v\n1970-01-02,about 5\n1970-01-03,6\n1970-01-04,7\n")


def test_a_time_zone_is_taken_off():
    document = read("t,v\n1970-01-02T06:00+06:00,1\n1970-01-01 18:30:00-0530,2\n")
    assert document.points.values[:, 0].tolist() == [1, 1]


def test_dates_that_read_two_ways_are_asked_about_and_slips_are_named():
    text = "day,v\n01/02/1970,1\n01/03/1970,2\n"
    with pytest.raises(files.NeedsChoice, match=r"Line 2.*day or the month"):
        read(text)
    assert read(text, dates="day-first").points.values[:, 0].tolist() == [31, 59]
    assert read(text, dates="month-first").points.values[:, 0].tolist() == [1, 2]
    with pytest.raises(files.FileError, match='Line 4: "30/02/1970" in "day" is no date'):
        read(text + "30/02/1970,3\n")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", ("длина", "масса", "да", "нет")),
        ("gbk", ("长度", "宽度", "狗", "猫")),
        ("shift_jis", ("身長", "体重", "女", "男")),
        ("cp1252", ("Größe", "Preis €", "rot", "weiß")),
    ],
)
def test_a_guessed_encoding_is_named_and_the_right_one_can_be_given(encoding, words):
    text = six("{x},{y},{label}", f"{words[0]},{words[1]},k\n", words[2:])
    guessed, remarks = read_with_remarks(text.encode(encoding))
    assert guessed.points.values.tolist() == SIX.values.tolist() and list(remarks) == ["encoding"]
    assert encoding != "cp1252" or guessed.points.columns == words[:2]
    for data, reading in ((text.encode(encoding), Reading(encoding=encoding)), (text, None)):
        document, remarks = read_with_remarks(data, reading)
        assert (document.points.columns + document.points.classes, remarks) == (words, {})


@pytest.mark.parametrize(("name", "says"), [("utf-8", "Line 6 is not"), ("utf-9", "no encoding")])
def test_a_wrong_encoding_is_refused(name, says):
    with pytest.raises(files.FileError, match=says):
        files.read_bytes(CSV.encode() + b"1,2,\xe9\n", Reading(encoding=name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["‖w‖² ≤ ½", "🐈🐕", "§±×÷¬", "é", "Ã©", "\xa0ä猫ä", "µ°", "長さ"])
def test_unicode_is_never_taken_for_anything_else(name, encoding):
    document, remarks = read_with_remarks(f"a{name},b\n1,2\n".encode(encoding))
    assert (document.points.columns[0], remarks) == (f"a{name}", {})
