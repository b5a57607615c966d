"""More classes, inputs, weights and methods, from the command line."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.svm import SVC

from marginlab import files, report
from marginlab.analysis import analyse
from support.commands import marginlab

RANDOM = np.random.default_rng(3)
X = RANDOM.normal(size=(45, 3)).round(3) + np.tile(np.eye(3), (15, 1)) * 1.5
KINDS = np.tile(["rose", "iris", "lily"], 15)
WEIGHTS = RANDOM.uniform(0.5, 3, 45).round(2)
FLOWERS = "flowers.csv --columns all --weights v --multiclass"


@pytest.fixture(autouse=True)
def more_files(folder_of_small_files):
    rows = [",".join(map(str, [*x, k, v])) for x, k, v in zip(X, KINDS, WEIGHTS, strict=True)]
    Path("flowers.csv").write_text("\n".join(["a,b,c,kind,v", *rows]))
    Path("four.csv").write_text("x,y,label,v\n0,0,-1,1\n1,0,1,1\n2,0,-1,3\n4,0,1,1\n")
    Path("abc.csv").write_text("-1,0,A\n0,0,A\n2,0,B\n3,0,B\n5,0,C\n7,0,C\n")
    Path("bare.csv").write_text("0,0\n1,0\n2,0\n4,0\n")
    Path("hours.csv").write_text(
        "hours,passed\n0.5,no\n1.25,no\n2.0,no\n3.5,no\n2.75,yes\n4.0,yes\n4.5,yes\n5.25,yes\n"
    )


def run(words):
    return marginlab(*words.split())


def fit(words):
    return run(f"fit {words} --json").json


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("hours.csv --method logistic --reg-lambda 0", {"w": [1.8232471], "b": -5.5616153}),
        ("four.csv --method nu-svm --nu 0.75", {"w": [0.5, 0], "b": -1}),
        ("four.csv --weights v --C 1", {"w": [1, 0], "b": -3, "objective": 3.5}),
        ("four.csv --class-weight 1=3 --C 1", {"w": [0, 0], "b": 1, "objective": 4}),
        ("four.csv --class-weight -1=1,+1=3 --C 1", {"b": 1, "objective": 4}),
        ("two.csv --C 0.25", {"alpha": [0.25, 0.25], "slack": [0.5, 0.5], "train_auc": 1}),
        ("abc.csv --multiclass --method logistic", {"objective": 3.304984}),
        (
            "bare.csv --method one-class --kernel rbf --sigma 1",
            {"b": -0.78382, "alpha": [0.703267, 0, 0.593466, 0.703267]},
        ),
    ],
)
def test_worked_examples(words, expected):
    found = fit(words)
    for key, value in expected.items():
        assert found[key] == approx(value, abs=1e-5), key


def test_each_pair_is_listed_with_its_negative_class_first():
    found = fit("abc.csv --multiclass --C 10")
    assert [each["classes"] for each in found["fits"]] == [["B", "A"], ["C", "A"], ["C", "B"]]
    assert [each["b"] for each in found["fits"]] == approx([1, 1, 4])
    assert (found["support"], found["predictions"]) == ([1, 2, 3, 4], list("AABBCC"))
    assert found["w"] is found["b"] is found["values"] is found["train_auc"] is None
    rest = fit("abc.csv --multiclass --strategy one-vs-rest")["fits"]
    assert [each["classes"] for each in rest] == [[None, "A"], [None, "B"], [None, "C"]]


def test_a_weighted_fit_to_three_classes_is_scikit_learns():
    found = fit(f"{FLOWERS} --class-weight rose=4 --test flowers.csv")
    reference = SVC(kernel="linear", class_weight={"rose": 4}, tol=1e-8).fit(X, KINDS, WEIGHTS)
    assert found["predictions"] == reference.predict(X).tolist()
    counts = metrics.confusion_matrix(KINDS, reference.predict(X)).tolist()
    assert found["train_confusion"] == found["test_confusion"] == counts
    assert found["model"]["class_weight"] == {"iris": 1, "lily": 1, "rose": 4}
    line = next(
        x
        for x in run(f"fit {FLOWERS} --class-weight rose=4").out.splitlines()
        if "  rose " in x and "%" in x
    )
    shares = metrics.precision_recall_fscore_support(KINDS, reference.predict(X))
    assert line.split() == ["rose", *map(str, counts[2]), *(f"{s[2]:.1%}" for s in shares[:2])]


def test_a_target_makes_it_a_regression():
    found = fit("flowers.csv --columns c,1 --target b --weights v --reg-lambda 2")
    reference = Ridge(alpha=1).fit(X[:, [2, 0]], X[:, 1], WEIGHTS)
    assert (found["columns"], found["w"]) == (["c", "a"], approx(reference.coef_))
    assert found["train_r2"] == approx(reference.score(X[:, [2, 0]], X[:, 1]))


@pytest.mark.parametrize(
    "options",
    [
        "--columns c,a --class-weight balanced --strategy one-vs-rest",
        "--columns b --method logistic",
        "--columns 1-2 --target c",
    ],
)
def test_the_options_do_to_a_scene_what_they_do_to_its_table(options):
    run(f"convert {FLOWERS.replace(' ', ' all.mlab ', 1)}")
    classes = "" if "--target" in options else "--label kind --multiclass"
    assert fit(f"all.mlab {options}") == fit(f"flowers.csv --weights v {classes} {options}")


@pytest.mark.parametrize(
    ("name", "options"),
    [("out.csv", "--weights weight"), ("out.tsv", "--weights weight"), ("out.mlab", "")],
)
def test_what_is_written_reads_back_alike(name, options):
    assert run(f"convert {FLOWERS.replace(' ', f' {name} ', 1)}").err == ""
    assert fit(f"{name} --columns all --multiclass {options}") == fit(FLOWERS)


def test_libsvm_numbers_the_classes_and_says_that_it_loses_the_weights():
    assert "weights" in run(f"convert {FLOWERS.replace(' ', ' out.libsvm ', 1)}").err
    assert Path("out.libsvm").read_text().startswith("3 1:")
    found = fit(f"{FLOWERS} --test out.libsvm")
    assert found["test_confusion"] == found["train_confusion"]


@pytest.mark.parametrize(
    ("words", "causes"),
    [
        ("abc.csv", "--positive --multiclass"),
        ("abc.csv --multiclass --positive A", "--multiclass --positive"),
        ("abc.csv --multiclass --strategy softmax", "svm softmax"),
        ("abc.csv --multiclass --class-weight D=2", '"D" "A"'),
        ("abc.csv --multiclass --class-weight A=0", "--class-weight"),
        ("abc.csv --multiclass --class-weight A", "NAME=V"),
        ("four.csv --columns v --label label --weights x", "Line above"),
        ("flowers.csv --columns a,kind --label kind", "twice"),
        ("flowers.csv --columns a,b --y kind", "--label"),
        ("flowers.csv --columns a --target b --method svm", "--target --label"),
        ("flowers.csv --columns a --method ridge", "--target"),
        ("abc.csv --method one-class --negative A", "--positive"),
    ],
)
def test_a_refusal_names_its_cause(words, causes):
    refusal = run(f"fit {words}")
    assert refusal.status == 2
    assert [each for each in causes.split() if each not in refusal.err] == []


@pytest.mark.parametrize(
    "words",
    [
        "two.csv --strategy one-vs-rest",
        "line.csv --method ridge --class-weight balanced",
        "flowers.csv --columns a,b --positive rose --method hard-svm --weights v",
        "two.csv --nu 0.2",
    ],
)
def test_an_option_without_effect_draws_a_warning(words):
    assert f"{words.split()[-2]} has no effect" in fit(words)["warnings"][0]


def test_a_pair_with_no_fit_is_named():
    found = run(f"fit {FLOWERS} --columns a --label kind --method hard-svm")
    assert (found.status, "iris against lily" in found.out) == (1, True)


def test_one_class_keeps_one_class_of_the_test_points_too():
    found = fit("abc.csv --method one-class --kernel rbf --positive B --test abc.csv")
    assert (found["n"], found["n_test"], found["train_confusion"]) == (2, 2, None)


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("--columns all --weights v --multiclass --class-weight lily=5", "errors"),
        (
            "--columns b --positive iris --weights v --class-weight iris=3 --method logistic",
            "errors",
        ),
        ("--columns all --weights v --method one-class --kernel rbf --nu 0.2", "outliers"),
        ("--columns a,b --positive iris --method nu-svm --kernel rbf", "errors"),
        ("--columns a,v,c --target b --method svr", "MSE"),
    ],
)
def test_the_script_repeats_the_fit(options, word, capsys):
    run(f"convert flowers.csv out.mlab --test flowers.csv {options}")
    analysis, names = analyse(files.read_file(Path("out.mlab")).document), {}
    exec(report.python_script(analysis), names)
    assert names["fit"].objective == approx(analysis.fit.objective)
    printed = capsys.readouterr().out.split(f"test {word}: ")[1].split()[0]
    assert float(printed) == approx(analysis.scores.test_mse or analysis.scores.test_errors)


def test_the_point_table_has_each_function_and_the_vote():
    run("convert abc.csv abc.mlab --multiclass --C 10")
    header, rows = report.point_table(analyse(files.read_file(Path("abc.mlab")).document))
    assert header[3:] == [
        "f: A against B",
        "f: A against C",
        "f: B against C",
        "prediction",
        "kind",
    ]
    assert rows[2] == (2, 0, "B", approx(-1), approx(0.2), approx(2), "B", "support")


def test_a_column_with_units_and_a_class_with_a_stray_stop_are_remarked_on():
    rows = ["1.5 mm,0,1,cat", "2 mm,1,0,dog", "3 mm,2,2,emu", "4 mm,0,2,cat."]
    Path("pets.csv").write_text("\n".join(["length,a,b,label", *rows]))
    run = marginlab("fit", "pets.csv", "--columns", "all", "--multiclass", "--label", "label")
    assert run.status == 0
    assert '"length" was left out, as there are words after the numbers' in run.err
    assert '"cat" and "cat." were read as two classes' in run.err
