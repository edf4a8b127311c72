"""Model format 2 and archive schema 9, from the model-written examples. They must always open: never rewrite them."""

import json
import shutil
from pathlib import Path

import pytest

import phanloai
from phanloai import table
from phanloai.nightly.briefing import read_briefing
from phanloai.nightly.export import export
from phanloai.store import browse, marks
from phanloai.store.archive import open_archive
from phanloai.store.filter import Filter

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected-2.json").read_text("utf-8"))


def test_a_text_model_with_subjects_and_a_dictionary():
    model = phanloai.load(HERE / "text-2.model")
    assert (model.fingerprint, model.settings.dictionary) == (EXPECTED["fingerprint"], ("lãi suất tiết kiệm",))
    found = [[one.topic, one.confidence, list(one.subjects)] for one in model.classify(EXPECTED["texts"])]
    assert found == [[topic, pytest.approx(share, abs=1e-4), its] for topic, share, its in EXPECTED["predictions"]]
    assert "xe" in phanloai.update(model, [("Mẫu ô tô mới ra mắt", "xe")]).topics


def test_a_table_model():
    (record,) = table.load(HERE / "table-2.model").predict([EXPECTED["case"]]).records()
    assert [record["label"], pytest.approx(record["confidence"])] == EXPECTED["label"]


def test_an_archive_with_stories_subjects_and_a_search_index(tmp_path):
    copy = shutil.copy(HERE / "archive-9.db", tmp_path)
    for record, expected in zip(export(copy), EXPECTED["records"], strict=True):
        assert json.loads(json.dumps(record)).items() >= expected.items()
    with open_archive(copy) as database:
        for name, rows in EXPECTED["rows"].items():
            assert database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] == rows
        holders = {one["id"] for one in EXPECTED["records"] if "Sao Mai" in one["title"] + one["lead"] + one["text"]}
        assert holders and {one["id"] for one in browse.listed(database, Filter(search="sao mai")).articles} == holders
        assert marks.marks_of_subject(database, "sao-mai") == {1: True}
        assert read_briefing(database).articles
