import csv
import io
import json

import pyarrow.parquet
import pytest

from phanloai.sources.reader import Columns, read_articles
from phanloai.web.app import create_app
from phanloai.web.context import Context
from phanloai.web.guard import Guard

DEFINITIONS = """
[[subject]]
name = "Bệnh viện, bác sĩ"
words = ["bác sĩ", "bệnh", "chẳng hề có"]

[[subject]]
name = "Vietcombank"
phrases = ["VCB"]
"""
TEXT = "Bác sĩ khuyên người bệnh đi khám sớm, nhờ VCB tài trợ"
LABELS = ["benh-vien-bac-si", "vietcombank"]


@pytest.fixture(scope="module")
def trained(phanloai, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("definitions")
    (folder / "mine.toml").write_text(DEFINITIONS, "utf-8")
    result = phanloai("train", sample, "--definitions", folder / "mine.toml", "-o", folder / "mine.model")
    result.model = folder / "mine.model"
    return result


def test_train_shows_what_each_definition_found(trained):
    assert trained.exit_code == 0 and "13 topics and 2 subjects, from 78 articles" in trained.stderr
    assert "It keeps 35 other subjects." in trained.stderr
    health, bank, _ = trained.stdout.split("\n\n")
    assert "Learnt: " in health and "No article contains: chẳng hề có" in health and health.count("\n    ") == 3
    assert "found nothing" in bank and "No article contains: VCB" in bank


def test_subjects_are_in_every_format(phanloai, trained, tmp_path):
    def classify(*options):
        return phanloai("classify", "--model", trained.model, "--text", TEXT, "--explain", *options).stdout

    record = json.loads(classify("--format", "jsonl"))
    assert record["subjects"] == [one["subject"] for one in record["subject_evidence"]] == LABELS
    (row,) = csv.DictReader(io.StringIO(classify("--format", "csv")))
    assert row["subjects"] == "; ".join(LABELS) and row["subject_evidence"].endswith("vietcombank: VCB")
    assert "Vietcombank, Bệnh viện, bác sĩ" in classify() and "Vietcombank >99%, because of: VCB" in classify()
    for name in ("a.parquet", "a.xlsx"):
        classify("-o", tmp_path / name)
    assert [one.text for one in read_articles([tmp_path / "a.xlsx"], Columns("subjects"))] == [row["subjects"]]
    assert pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist() == [record]
    client = create_app(Context(tmp_path / "a.db", trained.model), Guard()).test_client()
    assert client.post("/api/classify", json={"texts": [TEXT], "explain": True}).json == [record | {"id": 0}]
    assert "Vietcombank" in client.post("/try", data={"text": TEXT}).text


def test_spread_gives_subjects(phanloai, trained, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jsonl").write_text(json.dumps({"text": TEXT}), "utf-8")
    assert (
        phanloai("spread", tmp_path / "in", "-o", tmp_path / "out", "--model", trained.model, "--workers", 1).exit_code
        == 0
    )
    assert json.loads((tmp_path / "out" / "a.jsonl").read_text("utf-8"))["subjects"] == LABELS


@pytest.mark.parametrize("label", ["", "suc-khoe"])
@pytest.mark.parametrize("cell", ["vietcombank; Bạc", "VIETCOMBANK, Bạc", "['Vietcombank', 'Bạc']"])
def test_evaluate_scores_a_subjects_column(phanloai, trained, tmp_path, cell, label):
    rows = [(TEXT, cell), ("VCB lãi lớn", ""), ("Ngân hàng lãi lớn", "Vietcombank"), (TEXT[:40], "Bệnh viện, bác sĩ")]
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "Subjects", "label"), *((*row, label) for row in rows)])
    result = phanloai("evaluate", tmp_path / "a.csv", "--model", trained.model, "--format", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, "accuracy" in report, report["subjects"]["unknown_subjects"]) == (
        0,
        bool(label),
        {"Bạc": 1},
    )
    assert [one["f1"] for one in report["subjects"]["per_subject"].values()] == [pytest.approx(2 / 3), 0.5]
    assert "Subjects: mean F1 58.33%" in phanloai("evaluate", tmp_path / "a.csv", "--model", trained.model).stdout


def test_the_definitions_are_never_overwritten(phanloai, sample, trained):
    path = trained.model.with_name("mine.toml")
    assert phanloai("train", sample, "--definitions", path, "-o", path).exit_code == 2
    assert path.read_text("utf-8") == DEFINITIONS


def test_keyword_lists_given_as_articles_lead_to_definitions(phanloai, model_file, tmp_path):
    (tmp_path / "Vàng").mkdir()
    (tmp_path / "Vàng" / "a.txt").write_text("giá vàng, vàng miếng", "utf-8")
    assert (
        "use --definitions" in phanloai("train", tmp_path / "Vàng", "--update", model_file, "-o", tmp_path / "m").stderr
    )
