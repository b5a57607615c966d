import pickle

import pytest

from marginlab import files
from marginlab.document import Scene
from marginlab.files import Choice, NeedsChoice
from support.tables import read
from tests.support.tables import named

THREE = "x,y,label\n0,0,cat\n1,0,dog\n2,0,eel\n3,0,dog\n4,NA,eel\n"


@pytest.mark.parametrize(
    ("text", "choice", "columns"),
    [
        ("x1,x2,y\n1,2,0\n", {}, (0, 1, 2)),
        ("label,n,y,x\n1,2,3,4\n", {}, (3, 2, 0)),
        ("kind,a,b\ncat,2,3\n", {}, (1, 2, 0)),
        ("a,b,c\n1,2,3\n", {"label": 0}, (1, 2, 0)),
        ("a,b,c\n1,2,3\n", {"x": 2}, (2, 0, 1)),
        ("a,b,c,label\n1,2,3,4\n", {"x": 2, "y": 1}, (2, 1, 3)),
        ("a,b\n1,2\n", {}, (0, 1, None)),
        ("y,x\n1,2\n", {}, (1, 0, None)),
        (",a,b\n1,2,3\n", {}, (1, 2, None)),
        ("x,y,label\n1,2,3\n", {"task": "regress"}, (0, 1, None)),
        ("1,5,0\n2,6,0\n3,7,1\n", {}, (0, 1, 2)),
    ],
)
def test_obvious_columns(text, choice, columns):
    settled = files.settle_columns(files.read_text(text), Choice(**choice))
    assert (settled.x, settled.y, settled.label) == columns


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("a,b,c,d\n1,2,3,cat\n", {}),
        ("a,b,c,d\n1,2,elm,cat\n", {"x": 0, "y": 1}),
        ("a,b,sex,bought\n1,2,m,0\n3,4,f,1\n5,6,m,1\n", {"x": 0, "y": 1}),
        ("a,b,c\n1,2,3\n", {"task": "regress"}),
        ("a,b\n1,2\n", {"task": "classify"}),
        ("a,b,c\n1,2,3\n", {"x": 0, "y": 0}),
    ],
)
def test_anything_else_is_asked_with_the_columns_listed(text, choice):
    with pytest.raises(NeedsChoice, match='1 "a", 2 "b"') as question:
        read(text, **choice)
    copy = pickle.loads(pickle.dumps(question.value))
    assert (copy.about, str(copy)) == ("columns", str(question.value))


def test_a_name_comes_before_a_number():
    table = files.read_text("a,b,1,b\nx,2,y,3\nx,4,z,5\n")
    assert [table.find(name) for name in ("A", "1", "4")] == [0, 2, 3]
    for name, says in (("b", "Several columns"), ("0", "no column"), ("5", "no column")):
        with pytest.raises(files.FileError, match=says):
            table.find(name)


@pytest.mark.parametrize(
    ("first", "second", "signs"),
    [
        ("10", "9", [1, -1]),
        ("rot", "weiß", [-1, 1]),
        ("Zebra", "ant", [1, -1]),
        ("+", "-", [1, -1]),
        ("None", "Some", [-1, 1]),
        ("é", "e\u0301", [1, 1]),
        ("0", "0.0", [-1, -1]),
    ],
)
def test_the_larger_or_later_class_is_positive(first, second, signs):
    assert read(f"x,y,label\n0,0,{first}\n1,1,{second}\n").points.signs.tolist() == signs


def test_three_classes_need_a_choice():
    with pytest.raises(NeedsChoice, match=r'"cat" \(line 2\), "dog" \(2 rows\)'):
        read(THREE)
    with pytest.raises(NeedsChoice, match='no class "fox"'):
        read(THREE, positive="fox")
    assert files.classes_in(files.read_text(THREE), 2) == {"cat": 1, "dog": 2, "eel": 2}


@pytest.mark.parametrize(
    ("choice", "signs", "names", "skipped"),
    [
        ({"positive": "Dog"}, [-1, 1, -1, 1], ("not dog", "dog"), 1),
        ({"negative": "dog"}, [1, -1, 1, -1], ("dog", "not dog"), 1),
        ({"positive": "cat", "negative": "dog"}, [1, -1, -1], ("dog", "cat"), 0),
    ],
)
def test_choosing_among_classes(choice, signs, names, skipped):
    document = read(THREE, **choice)
    assert document.points.signs.tolist() == signs
    assert document.points == named(document.points, *"xy", "label", *names)
    assert document.skipped_rows == skipped


def test_the_guess_passes_over_identifiers_and_finds_the_labels():
    rows = "".join(f"{k},{'mf'[k % 2]},{20 + k},{k * 1.5},{k % 3 % 2}\n" for k in range(30))
    table = files.read_text("User ID,sex,age,pay,bought\n" + rows)
    assert files.guess(table) == Choice("classify", 2, 3, 4, "1", "0")
    assert files.guess(table, "regress") == Choice("regress", 2, 3)


@pytest.mark.parametrize(
    ("training", "choice", "labels", "signs"),
    [
        ("a b", {}, "a a", [-1, -1]),
        ("a b", {}, "B", [1]),
        ("1 2", {}, "1", [-1]),
        ("a b", {"positive": "a"}, "a b", [1, -1]),
        ("a b c", {"positive": "b"}, "c a", [-1, -1]),
        ("0 1", {}, "-1 1", [-1, 1]),
        ("-1 1", {"positive": "-1"}, "-1 1", [1, -1]),
    ],
)
def test_test_labels_mean_what_they_meant_in_training(training, choice, labels, signs):
    trained = read("".join(f"0,0,{label}\n" for label in training.split()), **choice)
    table = files.read_text("".join(f"0,0,{label}\n" for label in labels.split()))
    assert files.to_test_document(table, trained).points.signs.tolist() == signs


@pytest.mark.parametrize("labels", ["0,0,a\n0,0,c\n", "0,0,c\n0,0,d\n"])
def test_a_test_class_that_training_lacks_is_refused(labels):
    with pytest.raises(NeedsChoice, match='"c"'):
        files.to_test_document(files.read_text(labels), read("0,0,a\n0,0,b\n"))


def test_test_columns_are_matched_by_name():
    trained, table = read("p,q,k\n0,0,a\n0,0,b\n"), files.read_text("k,q,z,p\nb,1,2,3\n")
    assert files.to_test_document(table, trained).points.values.tolist() == [[3, 1]]
    table = files.read_text("q,p,kind\n1,3,b\n")
    assert files.to_test_document(table, trained).points.values.tolist() == [[3, 1]]


def test_the_guess_for_test_points_follows_the_training_points():
    trained = read("p,q,k\n0,0,a\n0,0,b\n", positive="a")
    table = files.read_text("z,k,q,p\n1,a,1,1\n2,b,2,2\n3,c,3,3\n")
    assert files.guess_test(table, trained) == Choice("classify", 3, 2, 1, "a", "b")


def test_a_scene_as_test_points_has_its_classes_matched_by_name():
    trained, other = read("0,0,a\n0,0,b\n"), read("0,0,a\n0,0,b\n", positive="a")
    assert files.scene_as_test(Scene(other), trained).points == trained.points
