import gzip
import os
import pickle
import sys

import numpy as np
import pytest
import scipy.sparse

from marginlab import files
from marginlab.files import isolated, limits, matlab
from marginlab.files.content import Content
from support import tables
from support.data import public_data
from support.tables import ARRAY, HEADER, POINTS, ROWS, X_AND_Y, read, written
from tests.support.tables import named

EVERY_FORMAT = tables.TEXTS | tables.BINARIES | tables.NATIVE


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_every_format_gives_the_same_points_whatever_its_extension(name, tmp_path):
    data, path = EVERY_FORMAT[name], tmp_path / "points.mlab"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    table = pickle.loads(pickle.dumps(files.read_file(path)))
    assert files.to_document(table).points.unnamed() == POINTS
    assert [len(row) for row in table.preview(3)] == [len(table.titles)] * 3


@pytest.mark.parametrize(
    ("name", "rows"),
    {
        "Filip.dat": 82,
        "Norris.dat": 36,
        "Social_Network_Ads.csv": 400,
        "ex2data1.txt": 100,
        "ex2data2.txt": 118,
        "ex6data1.mat": 51,
        "faithful.dat": 272,
        "heart_scale": 270,
        "iris.tab": 150,
        "jain.arff": 373,
        "mcycle.csv": 133,
        "mixture.txt": 200,
        "penguins.csv": 344,
        "synth.te": 1000,
        "synth.tr": 250,
        "testSet.txt": 100,
    }.items(),
)
def test_public_data_opens_on_the_first_guess(name, rows):
    table = files.read_file(public_data(name))
    document = files.to_document(table, files.guess(table))
    assert len(document.points) + document.skipped_rows == rows


def test_a_libsvm_column_is_found_by_its_feature_index():
    table = files.read_text("1 3:5 7:2\n-1 1:4 7:1\n")
    choice = files.Choice(x=table.find("3"), y=table.find("7"))
    assert files.to_document(table, choice).points.values.tolist() == [[5, 2], [0, 1]]


def test_libsvm_with_one_feature_serves_both_tasks():
    assert read("-1\n1 1:2\n").points.values.tolist() == [[0, 0], [2, 0]]
    assert read("-1\n1 1:2\n", task="regress").points.values.tolist() == [[0, -1], [2, 1]]
    assert read("0.5 1:1\n1.5 1:2\n").model.task == "regress"


def test_a_workbook_passes_its_cover_and_offers_its_other_sheets():
    data = tables.xlsx(Cover=[("About",)], A=[HEADER, *ROWS], Empty=[], B=[(1, 2), (3, 4)])
    table = files.read_bytes(data)
    assert (table.sheet, table.sheets) == ("A", ("Cover", "A", "B"))
    assert files.read_bytes(data, files.Reading("B")).preview() == [["1", "2"], ["3", "4"]]


def test_a_workbook_keeps_its_numbers_beside_text_with_decimal_commas():
    rows = [(), (None, "a", "b", "c"), (None, 1.234, "0,5", True), (None, 2, "1,5", False)]
    document = read(tables.xlsx(Data=rows))
    assert document.points.values.tolist() == [[1.234, 0.5], [2, 1.5]]
    assert document.points == named(document.points, "a", "b", "c", "FALSE", "TRUE")


def test_a_workbook_names_the_row_of_a_bad_cell():
    with pytest.raises(files.FileError, match='Row 7: "1O"'):
        read(tables.xlsx(Data=[(), HEADER, *ROWS, (1, "1O", 1)]))


def test_arrays_of_another_length_are_another_sheet():
    data = written(np.savez, **X_AND_Y, Xval=np.eye(3, 2), yval=np.ones(3))
    assert files.read_bytes(data).sheets == ("X and y", "Xval and yval")
    assert len(files.read_bytes(data, files.Reading("2"))) == 3


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("write", [np.save, np.savez])
def test_pickles_are_never_loaded(write, tmp_path):
    with pytest.raises(files.FileError, match="pickled"):
        read(written(write, np.array([Trap(tmp_path / "sprung"), 1], dtype=object)))
    assert not (tmp_path / "sprung").exists()


def far_cell(data):
    members = tables.unzipped(data)
    sheet, far = "xl/worksheets/sheet1.xml", b'<row r="999999"><c r="XFD999999"><v>1</v></c></row>'
    members[sheet] = members[sheet].replace(b"</sheetData>", far + b"</sheetData>")
    return tables.zipped(members)


def repeated_cells(data):
    members = tables.unzipped(data)
    for tag, count in ((b"row", b'rows-repeated="99999"'), (b"cell", b'columns-repeated="5000"')):
        start = b"<table:table-" + tag
        members["content.xml"] = members["content.xml"].replace(
            start, start + b" table:number-" + count, 1
        )
    return tables.zipped(members)


REFUSED = {
    "libsvm slip": ("1 1:2 2:3\n1 1:1O 2:3\n", 'Line 2: "1:1O"'),
    "libsvm infinity": ("1 1:2 2:3\n1 1:1e999 2:3\n", "Line 2.*infinite"),
    "libsvm twice": ("1 1:2 2:3\n1 1:1 1:3\n", "Line 2 gives feature 1 twice"),
    "libsvm vast": ("1 1:2\n1 999999999999:3\n", "10,000 columns"),
    "arff short row": (tables.TEXTS["arff"] + "1,2\n", "Line 11 has 2 values"),
    "arff no data": (tables.ARFF_HEAD, "no @data"),
    "mldemos cut short": ("3 2\n1 2 0 0\n", "promises 3 points"),
    "json slip": ('[\n{"x": 1,, "y": 2}]', "Line 2 is not valid JSON"),
    "json infinity": ('[{"x": 1, "y": 2}, {"x": Infinity, "y": 2}]', "Record 2.*infinite"),
    "json of something else": ('{"name": "mine"}', "no table"),
    "json without end": ("[" * 100_000, "nested too deeply"),
    "npy promising terabytes": (
        tables.BINARIES["npy"].replace(b"(4, 3), }" + b" " * 11, b"(400000000000, 3), }"),
        "cut short",
    ),
    "npy infinity": (written(np.save, np.where(ARRAY == 2.25, np.inf, ARRAY)), "Row 3.*infinite"),
    "npy complex": (written(np.save, ARRAY * 1j), "real numbers"),
    "mat 7.3": (b"MATLAB 7.3".ljust(124) + b"\0\2IM", "damaged"),
    "mat vast and sparse": (tables.mat({"X": scipy.sparse.csc_array((900_000, 900))}), "limit"),
    "mat cut short": (tables.NATIVE["mat"][:-20], "damaged"),
    "xlsx cut short": (tables.NATIVE["xlsx"][:-200], "damaged"),
    "xlsx with a stray cell": (far_cell(tables.NATIVE["xlsx"]), "XFD999999"),
    "ods with endless repeats": (repeated_cells(tables.NATIVE["ods"]), "limit|vast"),
    "zip of several": (tables.zipped({"a.csv": "1", "b.csv": "2"}), '"a.csv", "b.csv"'),
    "too many lines": ("\n" * 3_000_001 + "1,2,3", "3,000,000 lines"),
    "too many columns": ("1," * 10_001 + "\n", "10,000 columns"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_the_cause(name):
    data, says = REFUSED[name]
    with pytest.raises(files.FileError, match=says):
        read(data)


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as stream:
        stream.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(files.FileError, match="more than 100 MB"):
        files.read_file(tmp_path / "big.csv")


def test_a_compressed_file_is_unpacked_no_further_than_the_limit():
    with pytest.raises(files.FileError, match="unpacks to more than 100 MB"):
        read(gzip.compress(bytes(10 * limits.MB)) * 1000)


def test_containers_that_unpack_to_too_much_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", limits.MB)
    zeros = np.zeros((100_000, 3))
    workbook = tables.unzipped(tables.NATIVE["xlsx"]) | {"xl/filler.bin": zeros.tobytes()}
    for data in (written(np.savez_compressed, zeros), tables.zipped(workbook)):
        with pytest.raises(files.FileError, match="unpacks to more than 1 MB"):
            read(data)
    with pytest.raises(files.FileError, match="unpacks to more than 1 MB"):
        matlab.load_matlab(Content(tables.mat({"X": zeros}, do_compression=True)))


@pytest.mark.parametrize("name", ["csv", "libsvm", "arff", "json records"])
def test_too_many_rows_are_refused(name, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(files.FileError, match="more than 3 rows"):
        read(tables.TEXTS[name])


def test_a_reader_that_dies_is_a_refusal():
    with pytest.raises(files.FileError, match="The workbook is damaged"):
        isolated.read_isolated(sys.exit, Content(b""), "workbook")


@pytest.mark.parametrize("name", ["csv", "libsvm", "xlsx", "mat"])
def test_reading_can_be_cancelled(name):
    def cancel(share):
        raise InterruptedError

    data = EVERY_FORMAT[name]
    with pytest.raises(InterruptedError):
        files.read_bytes(data.encode() if isinstance(data, str) else data, progress=cancel)
