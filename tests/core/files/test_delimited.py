import pytest

from marginlab import files
from support.tables import CSV, POINTS, lines, read
from tests.support.tables import named

BODY = lines("{},{},{}")
GERMAN = lines("{};{};{}", "x;y;Klasse\n").replace(".", ",")

RESAVED = {
    "no header": BODY,
    "windows line ends": CSV.replace("\n", "\r\n"),
    "old mac line ends": CSV.replace("\n", "\r"),
    "no last line end": CSV.rstrip(),
    "utf-8 with a mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian without a mark": CSV.encode("utf-16-be"),
    "windows-1252": ("Größe,Höhe,Art\n" + BODY).encode("cp1252"),
    "semicolons": CSV.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "decimal commas in quotes": lines('"{}";"{}";{}').replace(".", ",").replace(";", ","),
    "thousands commas": CSV.replace("1234.25", '"1,234.25"').replace("4000.75", '"4,000.75"'),
    "thousands points": GERMAN.replace("1234", "1.234").replace("4000", "4.000"),
    "thousands spaces": GERMAN.replace("1234", "1 234").replace("4000", "4\u202f000"),
    "thousands apostrophes": CSV.replace("1234", "1'234"),
    "unicode minus": CSV.replace("-", "−"),
    "fortran exponent": CSV.replace("0.5", "5.0D-01"),
    "padding": lines("  {} ,\t{} , {}  ", " x , y , label \n"),
    "several tabs": lines("{}\t\t{}\t{}", "a\t\tb\tc\n"),
    "title": "Trial 3, 12 May\n\n" + CSV,
    "title and no header": "Trial 3\n" + BODY,
    "padded title": "Trial 3,,\n,,\nCount,4,\n" + CSV,
    "long preamble": "".join(f"Setting {k}: 1.5 2.5\n" for k in range(300)) + CSV,
    "long prose": "".join(f"Run {k} of the trial took 3.5 or 7 s\n" for k in range(60)) + CSV,
    "prose in the first column": lines("rate: one of many,{},{},{}", "note,x,y,label\n"),
    "comments": "# it's \"mine\n" + CSV.replace("\n2.25", "\n# 7,7,1\n% note\n2.25"),
    "long comment": "# 1,2,3\n" * 6000 + CSV,
    "trailing comments": lines("{} {} {} # checked"),
    "comment through a spreadsheet": CSV.replace("\n2.25", '\n"# moved, twice",,\n2.25'),
    "empty rows": CSV.replace("\n", "\n\n,,\n   \n"),
    "footer": CSV + "\nSource: my notebook\n",
    "excel's separator line": "sep=;\n" + GERMAN,
    "trailing separators": CSV.replace("\n", ",\n"),
    "trailing separators in the data only": "a,b,c\n" + BODY.replace("\n", ",\n"),
    "leading empty column": lines(",{},{},{}", ",a,b,c\n"),
    "units": "x,y,label\n(cm),(kg),\n" + BODY,
    "two files joined": CSV.replace("\n2.25", "\nx,y,label\n2.25"),
    "other columns": lines("7,{2},{1},note,{0}", "id,Label,Y,remark,X\n"),
    "times": lines("2024-05-01 10:30,{},{},{}", "when,x,y,label\n"),
    "optional last column": "x,y,label,note\n" + BODY.replace("2.125,0", "2.125,0,odd"),
    "pandas index": ",a,b,c\n" + "".join(f"{k},{row}\n" for k, row in enumerate(BODY.split())),
    "pandas without names": ",0,1,2\n" + "".join(f"{k},{r}\n" for k, r in enumerate(BODY.split())),
    "pandas with only a label named": "0,1,label\n" + BODY,
    "row names": "a,b,c\n" + "".join(f'"car {k}",{r}\n' for k, r in enumerate(BODY.split())),
    "counted rows": "".join(f"{k},{row}\n" for k, row in enumerate(BODY.split(), 1)),
    "markdown": "```\n" + lines("| {} | {} | {} |", "| a | b | c |\n|---|:--|--:|\n") + "```\n",
    "line break in a note": lines('{},"one\n# two",{},{}', "x,note,y,label\n"),
    "labels with stray case": "0.5,1234.25,Red\n-1.5,2.125, blue\n2.25,-3.5,RED \n0,4000.75,Blue",
    "labels spelled as floats": CSV.replace("-3.5,1", "-3.5,+1.0"),
    "colours first": lines("#ff000{2},{0},{1}"),
}


@pytest.mark.parametrize("name", RESAVED)
def test_saving_again_changes_nothing(name):
    document = read(RESAVED[name])
    assert document.points.unnamed() == POINTS
    assert document.skipped_rows == 0


@pytest.mark.parametrize(
    ("header", "separator", "names"),
    [
        ("Größe,Höhe,Art", ",", ("Größe", "Höhe", "Art")),
        ("# a b c", " ", ("a", "b", "c")),
        ("#a,b,c", ",", ("a", "b", "c")),
        ("Data:  a  b  c", " ", ("a", "b", "c")),
        ("petal length   width   kind", " ", ("petal length", "width", "kind")),
        ("width,height,kind\ncm,kg,-", ",", ("width", "height", "kind")),
        ("Position,,Result\nwidth,height,kind", ",", ("width", "height", "kind")),
        ("My own data\nxs ys yc", " ", ("xs", "ys", "yc")),
        ("A title", ",", (None, None, None)),
    ],
)
def test_names_come_from_the_header(header, separator, names):
    document = read(f"{header}\n{BODY.replace(',', separator)}".encode("cp1252"))
    assert document.points == named(POINTS, *names, "0", "1")


@pytest.mark.parametrize(
    "missing", ["", "NA", "nan", "?", "#N/A", "#DIV/0!", "#WERT!", "null", "-"]
)
@pytest.mark.parametrize("row", ["{},7,1", "7,{},1", "{0},{0},1"])
def test_a_missing_value_is_skipped_and_counted_wherever_it_stands(row, missing):
    extra = row.format(missing) + "\n"
    for text in (extra + BODY, "x,y,label\n" + extra + BODY, CSV + extra):
        document = read(text)
        assert (document.points.unnamed(), document.skipped_rows) == (POINTS, 1)


def test_a_missing_value_matters_only_in_the_columns_used():
    document = read(lines("{},{},{},NA", "x,y,label,age\n") + "1,1,,3\n")
    assert (document.points.unnamed(), document.skipped_rows) == (POINTS, 1)


@pytest.mark.parametrize("bad", ["1O.5", "inf", "-Infinity", "1e999", "1_0", "5$5", "2²", "1.2.3"])
@pytest.mark.parametrize(("before", "line"), [("", 1), ("x,y,label\n\n", 3), (CSV, 6)])
def test_a_malformed_value_is_refused_with_its_line(bad, before, line):
    with pytest.raises(files.FileError) as refusal:
        read(f"{before}{bad},3,1\n{BODY}")
    assert f"Line {line}:" in str(refusal.value)
    assert bad in str(refusal.value)


@pytest.mark.parametrize("row", ["1,2", "1,5,2,1", "1 2 1", "1;2;1", "7"])
@pytest.mark.parametrize(("text", "line"), [("{}\n" + BODY, 1), (CSV + "{}\n", 6)])
def test_a_row_of_another_length_is_refused(row, text, line):
    with pytest.raises(files.FileError, match=f"Line {line} has"):
        read(text.format(row))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "empty"),
        ("x,y,label\n", "no rows"),
        (CSV + "Second run\n" + BODY, "Line 6"),
        (CSV + '1,2,"open\n' + BODY, "Line 6 opens a quotation"),
        (CSV + "1,2,inf\n", "Line 6 has the infinite label"),
        ("x,y,label\n1,2,a\nabc,def,a\n3,4,b\n", "Line 3"),
        ("x,y,label\nabc,def,a\n1,2,a\n3,4,b\n", "Line 2"),
        (GERMAN + "1.5;2;1\n", "Line 6.*decimal mark"),
        (b"\x80\x04\x95", "pickle"),
        (bytes(range(256)) * 4, "not text"),
    ],
)
def test_refusals_name_the_cause(text, says):
    with pytest.raises(files.FileError, match=says):
        read(text)


def test_a_comma_that_could_mean_either_is_asked_about():
    text = "3,600\t79\ta\n1,800\t54\tb\n"
    with pytest.raises(files.NeedsChoice, match=r'Line 1: "3,600"') as question:
        read(text)
    assert question.value.about == "decimal"
    assert read(text, decimal=",").points.values[0, 0] == 3.6
    assert read(text, decimal=".").points.values[0, 0] == 3600
    assert read(text.replace("54", "5,4")).points.values[0, 0] == 3.6
    assert read(text.replace("54", "5.4")).points.values[0, 0] == 3600
    assert read(text.replace("\t", ";")).points.values[0, 0] == 3.6
