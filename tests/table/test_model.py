import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from phanloai import table
from phanloai.errors import InputError, SettingsError

CASE = {"Hệ đào tạo": "Từ xa", "Đi làm thêm": "Có", "Điểm trung bình": 6.5, "Tín chỉ nợ": 7}
shapes = st.tuples(st.integers(0, 10**6), st.integers(12, 60), st.integers(1, 5), st.integers(2, 4))


@pytest.mark.parametrize(("owes", "yes", "no"), [("Khong", 0.00529, 0.02057), ("Co", 0.01058, 0.01371)])
def test_the_categorical_worked_example(shared, owes, yes, no):
    model = table.train(table.read(shared / "cases/graduation.csv"), "Tot_nghiep", smoothing=0)
    case = {"Hoc_luc": "Gioi", "Loai_hinh_DT": "Lien_thong_tu_xa", "Do_tuoi": "Dung_Tuoi", "No_mon": owes}
    predictions = model.predict([case, case | {"Hoc_luc": "Kha"}])
    assert predictions.explain(0)["product"] == pytest.approx({"Yes": yes, "No": no}, abs=5e-6)
    assert predictions.explain(1)["product"]["No"] == 0
    assert predictions.labels == ["No", "Yes"]


def test_the_gaussian_worked_example(shared):
    model = table.train(table.read(shared / "cases/body.csv"), "sex")
    assert model.column_names == ["foot", "height", "weight"]
    assert model.predict([{"height": 6, "weight": 130, "foot": 8}]).labels == ["female"]


def trained(from_columns, cells, labels, kind, smoothing=1):
    columns = {f"x{place}": column.tolist() for place, column in enumerate(cells.T)}
    read = from_columns(columns | {"y": labels}, decimal="point")
    return table.train(read, "y", dict.fromkeys(columns, kind), smoothing).predict(read)


@settings(max_examples=50)
@given(shapes, st.sampled_from([0, 0.01, 0.5, 1, 7]))
@pytest.mark.filterwarnings("ignore:divide by zero:RuntimeWarning:sklearn")
def test_categorical_probabilities_are_scikit_learns(from_columns, shape, smoothing):
    seed, rows, columns, labels = shape
    drawn = np.random.default_rng(seed).integers(4, size=(columns, rows))
    cells = np.column_stack([np.unique(column, return_inverse=True)[1] for column in drawn])
    truth = np.arange(rows) ** 2 // 3 % labels
    expected = CategoricalNB(alpha=smoothing).fit(cells, truth).predict_proba(cells)
    found = trained(from_columns, cells, truth, "categorical", smoothing).probabilities()
    np.testing.assert_allclose(found, expected, atol=1e-12)


@settings(max_examples=50)
@given(shapes)
def test_numeric_probabilities_are_scikit_learns(from_columns, shape):
    seed, rows, columns, labels = shape
    chance, truth = np.random.default_rng(seed), np.arange(rows) ** 2 // 3 % labels
    cells = chance.normal(truth[:, None], size=(rows, columns)) * chance.uniform(0.5, 100, columns)
    expected = GaussianNB().fit(cells, truth).predict_proba(cells)
    np.testing.assert_allclose(trained(from_columns, cells, truth, "numeric").probabilities(), expected, atol=1e-12)


def test_a_wide_column_does_not_drown_a_narrow_one(from_columns):
    cells = np.array([[3.1, 5e6], [3.3, 9e8], [3.2, 4e7], [8.1, 5e6], [8.3, 9e8], [8.2, 4e7]])
    assert trained(from_columns, cells, list("aaabbb"), "numeric").probabilities().max(axis=1).min() > 0.999


@pytest.mark.parametrize("kind", ["numeric", "categorical"])
def test_a_constant_column_does_no_harm_even_when_forced(from_columns, kind):
    read = from_columns({"x": [0.1] * 3, "y": list("aab")})
    model = table.train(read, "y", {"x": kind})
    assert model.predict([{"x": 0.1}, {"x": 1e9}]).probabilities() == pytest.approx(np.array([[2 / 3, 1 / 3]] * 2))


def test_the_explanation_multiplies_out_and_is_plain_data(model):
    (record,) = json.loads(json.dumps(list(model.predict([CASE]).records(explain=True)), allow_nan=False))
    paper = record["explanation"]
    for label in model.labels:
        likelihoods = [step["likelihood"][label] for step in paper["columns"]]
        assert paper["prior"][label] * math.prod(likelihoods) == pytest.approx(paper["product"][label])
    assert record["confidence"] == pytest.approx(paper["product"][record["label"]] / sum(paper["product"].values()))
    assert paper["columns"][0]["working"]["Trễ hạn"] == "(4+1)/(8+3)"


@pytest.mark.parametrize(
    ("column", "cell", "reason"),
    [
        ("Hệ đào tạo", "", "empty"),
        ("Hệ đào tạo", "Văn bằng hai", "never seen in training"),
        ("Tín chỉ nợ", None, "empty"),
        ("Tín chỉ nợ", "nhiều", "not a number"),
        ("Tín chỉ nợ", "1e999", "not a number"),
    ],
)
def test_a_cell_is_left_out_and_reported(model, students, as_csv, column, cell, reason):
    without = table.train(table.read(as_csv(students)), model.target, {column: "ignored"})
    predictions = model.predict([CASE, CASE | {column: cell}])
    assert predictions.probabilities()[1] == pytest.approx(without.predict([CASE]).probabilities()[0])
    assert [(gap.column, gap.reason, gap.rows) for gap in predictions.gaps] == [(column, reason, [2])]
    assert [record["note"] for record in predictions.records()] == [None, f"{column} left out: {reason}"]


def test_gaps_in_training_cost_only_themselves(from_columns):
    read = from_columns({"c": ["p", "", "q", "q", "p"], "x": [1.5, 2.5, "", 4, 9], "y": ["a", "a", "b", "b", ""]})
    model = table.train(read, "y", smoothing=0)
    categorical, numeric = model.probability_tables()["columns"]
    assert categorical["probabilities"]["p"] == {"a": 1, "b": 0}
    assert numeric["mean"] == {"a": 2, "b": 4}
    assert [(gap.column, gap.rows) for gap in model.gaps] == [("y", [6]), ("c", [3]), ("x", [4])]


def test_no_label_where_every_product_is_zero(from_columns):
    model = table.train(from_columns({"c": list("ppqq"), "d": list("rrss"), "y": list("aabb")}), "y", smoothing=0)
    (record,) = model.predict([{"c": "p", "d": "s"}]).records(explain=True)
    assert (record["label"], record["confidence"]) == (None, None)
    assert record["explanation"]["log_product"] == {"a": None, "b": None}


def test_the_users_columns_are_kept(model):
    (record,) = model.predict([{"MSSV": "007", "label": "mine", **CASE}]).records()
    assert list(record) == ["MSSV", "label_input", *CASE, "label", "confidence", "note"]
    assert (record["MSSV"], record["label_input"]) == ("007", "mine")


def test_messages(model, students, as_csv):
    with pytest.raises(InputError, match="row 1, the header, has no column 'Hệ đào tạo'"):
        model.predict(table.read(as_csv([row[0], *row[2:]] for row in students)))
    with pytest.raises(InputError, match="row 1, column 'Tín chỉ nợ': '1,000' can be read two ways"):
        model.predict([CASE | {"Tín chỉ nợ": "1,000"}])
    with pytest.raises(InputError, match="there are none"):
        model.predict([])
    with pytest.raises(SettingsError, match="smoothing"):
        table.train(table.read(as_csv(students)), model.target, smoothing=math.nan)


def test_leaving_one_out_is_training_without_that_row(students, as_csv, model):
    header, *rows = students
    rows[0][1], rows[1][5] = "Văn bằng hai", "Bảo lưu"  # a value and a label that one fold lacks
    result = table.cross_validate(table.read(as_csv([header, *rows])), model.target, folds=99)
    labels = result.scores.confusion.labels
    expected = np.zeros((3, 3), int)
    for row in rows:
        rest = table.train(table.read(as_csv([header, *(other for other in rows if other != row)])), model.target)
        (label,) = rest.predict([dict(zip(header, row, strict=True))]).labels
        expected[labels.index(row[5]), labels.index(label)] += 1
    assert (result.folds, result.scores.confusion.matrix) == (20, expected.tolist())
    assert json.loads(json.dumps(result.as_dict()))["accuracy"] == expected.trace() / 20


def test_a_test_table_with_other_spellings_and_an_unknown_label(model):
    (label,) = model.predict([CASE]).labels
    cases = [CASE | {model.target: truth} for truth in (label.upper(), "Bảo lưu", "")]
    result = table.evaluate(model, table.from_records(cases))
    assert (result.scores.accuracy, result.unknown_labels, result.gaps[0].rows) == (0.5, ["Bảo lưu"], [3])
