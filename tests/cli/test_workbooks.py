"""Wherever a command reads or writes CSV, a workbook gives the same."""

import csv
import json
import shutil

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from phanloai import load


def save(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


@pytest.fixture
def workbook(examples, tmp_path):
    """The sample on two sheets, one with a title above its header, between two that hold no articles."""
    rows = [[text, label] for text, label in examples]
    return save(
        tmp_path / "news.xlsx",
        Cover=[["title"], ["Điểm tin"]],
        May=[["Tháng 5"], [], ["Text", "Label"], *rows[:40], []],
        June=[["text", "label", "title"], *rows[40:]],
        Counts=[["label", "articles"], ["xe", 6]],
    )


def test_every_sheet_of_articles_is_learnt_and_labelled(phanloai, workbook, model_file, tmp_path):
    assert phanloai("train", workbook, "-o", tmp_path / "model").exit_code == 0
    assert load(tmp_path / "model").fingerprint == load(model_file).fingerprint
    named, piped = (
        phanloai("classify", workbook, "-f", "jsonl"),
        phanloai("classify", "-f", "jsonl", stdin=workbook.read_bytes()),
    )
    assert named.stdout.replace(str(workbook), "-") == piped.stdout
    ids = [json.loads(line)["id"] for line in piped.stdout.splitlines()]
    assert (len(ids), ids[0], ids[-1]) == (78, "-:May:4", "-:June:39")
    assert "Skipped the sheet 'Counts'" in piped.stderr


def test_a_workbook_without_the_text_column_names_those_it_has(phanloai, tmp_path):
    result = phanloai("classify", save(tmp_path / "a.xlsx", S=[["mã", "bài"], [1, "Giá vàng tăng"]]))
    assert result.exit_code == 2 and "'mã', 'bài'. Name it with --text-column" in result.stderr


@pytest.mark.parametrize(
    "command", ["classify --explain corpus/sample/xe", "topics", "table predict --explain -m M NEW"]
)
def test_a_workbook_holds_what_the_csv_does(phanloai, sample, tmp_path, monkeypatch, command):
    monkeypatch.chdir(sample.parents[1])
    phanloai("table", "train", "docs/examples/students.csv", "--target", "Tốt nghiệp", "-o", tmp_path / "model")
    words = [
        {"M": tmp_path / "model", "NEW": "docs/examples/new-students.csv"}.get(word, word) for word in command.split()
    ]
    for name in ("a.csv", "a.xlsx"):
        assert phanloai(*words, "-o", tmp_path / name).exit_code == 0
    cells = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    texts = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert len(cells) > 4
    for row, text_row in zip(cells, texts, strict=True):
        for cell, text in zip(row, text_row, strict=True):
            assert cell == (text if isinstance(cell, str) else pytest.approx(float(text)))


def test_only_an_earlier_result_is_replaced_in_an_input_folder(phanloai, sample, workbook, tmp_path):
    shutil.copytree(sample / "xe", tmp_path / "xe")
    for _ in range(2):
        assert "Labelled 84 articles" in phanloai("classify", tmp_path, "-o", tmp_path / "topics.xlsx").stderr
    assert "one of the inputs" in phanloai("classify", tmp_path, "-o", workbook).stderr


def test_long_numbers_stay_distinct_ids(phanloai, tmp_path):
    path = save(tmp_path / "a.xlsx", S=[["id", "text"], [1234567890123456, "Giá vàng"], [1234567890123457, "Bóng đá"]])
    ids = [json.loads(line)["id"] for line in phanloai("classify", path, "-f", "jsonl").stdout.splitlines()]
    assert ids == ["1234567890123456", "1234567890123457"]
