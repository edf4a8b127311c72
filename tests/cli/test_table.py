import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from phanloai import table
from tests.table import offices

DOCS = Path(__file__).parents[2] / "docs"
STUDENTS, NEW = DOCS / "examples/students.csv", DOCS / "examples/new-students.csv"
TARGET = ("--target", "Tốt nghiệp")


@pytest.fixture(scope="module")
def model(phanloai, tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "students.model"
    assert phanloai("table", "train", STUDENTS, *TARGET, "-o", path).exit_code == 0
    return path


def test_train_shows_kinds_and_tables_and_takes_overrides(phanloai, tmp_path):
    chosen = ("--ignore", "đi làm thêm,Tín chỉ nợ", "--smoothing", "0,5", "--tables")
    shown = phanloai("table", "train", STUDENTS, *TARGET, "-o", tmp_path / "model", *chosen).stdout
    assert re.findall(r"(?m)^(.*?) +ignored", shown) == ["MSSV", "Đi làm thêm", "Tín chỉ nợ"]
    assert "(2+0.5)/(8+1.5) = 0.2632" in shown


def test_predict_keeps_rows_and_reports_gaps(phanloai, model):
    result = phanloai("table", "predict", "-", "-m", model, "--format", "jsonl", stdin=NEW.read_bytes())
    records = list(map(json.loads, result.stdout.splitlines()))
    for record, row in zip(records, csv.DictReader(NEW.read_text("utf-8").splitlines()), strict=True):
        assert record.items() >= row.items()
        assert 0.5 <= record["confidence"] <= 1
    assert (result.exit_code, records[1]["label"], records[2]["label"]) == (0, "Trễ hạn", "Đúng hạn")
    assert "'Hệ đào tạo' in row 5: never seen in training ('Văn bằng hai')" in result.stderr


@pytest.mark.parametrize("explain", [(), ("--explain",)])
def test_cells_written_out_stay_text(phanloai, model, tmp_path, explain):
    header = "=A1,Hệ đào tạo,Đi làm thêm,Điểm trung bình,Tín chỉ nợ\n"
    (tmp_path / "in.csv").write_text(f"{header}=1+1,@x,\x1b[2J\x9b,-7.5,007\n", "utf-8")
    predict = ("table", "predict", tmp_path / "in.csv", "-m", model, *explain)
    assert phanloai(*predict, "-o", tmp_path / "out.csv").exit_code == 0
    first, second = csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    assert (first[0], second[:2], second[3:5]) == ("\ufeff'=A1", ["'=1+1", "'@x"], ["-7.5", "007"])
    assert (first[-1] == "explanation") == bool(explain)
    for output_format in ("table", "jsonl"):
        assert not re.search("[\x1b\x9b]", phanloai(*predict, "--format", output_format).output)


@pytest.mark.parametrize("output_format", ["table", "jsonl", "csv"])
def test_a_heading_is_no_pattern(phanloai, model, output_format):
    rows = "*,^a$,Hệ đào tạo,Đi làm thêm,Điểm trung bình,Tín chỉ nợ\nstar,anchors,Từ xa,Có,6,9\n"
    shown = phanloai("table", "predict", "-", "-m", model, "--format", output_format, stdin=rows.encode()).stdout
    assert all(shown.count(text) == 1 for text in ("*", "^a$", "star", "anchors"))


def test_evaluate(phanloai, model):
    tested = json.loads(phanloai("table", "evaluate", STUDENTS, "-m", model, "--format", "json").stdout)
    crossed = json.loads(phanloai("table", "evaluate", STUDENTS, *TARGET, "--folds", 4, "--format", "json").stdout)
    assert (tested["folds"], crossed["folds"]) == (None, 4)
    for report in (tested, crossed):
        assert list(map(sum, report["confusion"]["matrix"])) == [8, 12]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("train", STUDENTS, "--target", "Tot nghiep", "-o", "model"), "Is it 'Tốt nghiệp'?"),
        (("train", "missing.csv", *TARGET, "-o", "model"), "Cannot read missing.csv"),
        (("train", "copy.csv", *TARGET, "-o", "copy.csv"), "one of the inputs"),
        (("train", STUDENTS, *TARGET, "-o", "model", "--ignore", "MSSV", "--numeric", "mssv"), "cannot be both"),
        (("train", STUDENTS, *TARGET, "-o", "model", "--smoothing", "-1"), "smoothing cannot be"),
        (("train", STUDENTS, *TARGET, "-o", "model", "--smoothing", "some"), "--smoothing"),
        (("predict", NEW, "-m", STUDENTS), "not a phanloai model"),
        (("evaluate", STUDENTS), "Give --model FILE"),
        (("evaluate", STUDENTS, *TARGET, "--folds", "1"), "cannot be 1 folds"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(phanloai, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    copy = Path(shutil.copy(STUDENTS, tmp_path / "copy.csv"))
    result = phanloai("table", *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert (list(tmp_path.iterdir()), copy.read_bytes()) == ([copy], STUDENTS.read_bytes())


def test_each_command_imports_only_what_it_needs(model, tmp_path):
    def imported(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "phanloai", *arguments]
        log = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stderr
        return set(re.findall(r"(?m)\| +(python_calamine|numba|sklearn)$", log))

    assert imported("--help") == set()
    assert imported("table", "predict", NEW, "-m", model) == set()
    assert "numba" not in imported("table", "train", STUDENTS, *TARGET, "-o", tmp_path / "model")


def test_an_office_workbook_is_reported_and_its_reading_can_be_changed(phanloai, tmp_path):
    rows = [*offices.LETTERHEAD, *offices.as_rows(offices.students()), ["Tổng cộng", "", "", "", 280, "", "", 40]]
    (book := tmp_path / "past.xlsx").write_bytes(offices.as_workbook(K18=rows, K19=rows))
    train = ("table", "train", book, "-o", tmp_path / "model")
    assert "would fit: K18, K19. Choose one with --sheet" in phanloai(*train).stderr
    said = phanloai(*train, "--sheet", "K19").stderr
    assert "Read 40 rows (4-43) of the sheet 'K19', under the header in row 3." in said
    assert all(part in said for part in ("not read: K18", "Learning 'Kết quả'", "row 44: a total", "with 2 labels"))
    predict = ("table", "predict", book, "-m", tmp_path / "model", "--sheet", "K18", "--header", 3)
    said = phanloai(*predict, "--rows", "40-", "--keep", 44, "--language", "vi", "-o", tmp_path / "out.xlsx").stderr
    assert "No label for row 44: 'Điểm TB' is far outside the training range ('280')" in said
    assert table.read(tmp_path / "out.xlsx", sheet="K18").columns[-3] == "Dự đoán"
    assert "Warning: The target holds" in phanloai(*train, "--sheet", "K19", "--target", "Tín chỉ nợ").stderr
