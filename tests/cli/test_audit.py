import json
import shutil
from collections import Counter

import pandas as pd
import pytest

from phanloai.sources.corpus import read_corpus


@pytest.fixture
def corpus(sample, tmp_path):
    """The sample, with a sports article among the cars, an empty file and a reprint."""
    corpus = shutil.copytree(sample, tmp_path / "corpus")
    shutil.move(min((corpus / "the-thao").iterdir()), corpus / "xe" / "wrong.txt")
    (corpus / "xe" / "empty.txt").touch()
    original = min((corpus / "du-lich").iterdir())
    (corpus / "du-lich" / "reprint.txt").write_text(f"{original.read_text('utf-8')}\nTheo Tuổi Trẻ", "utf-8")
    return corpus


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_summary_and_the_records_name_each_problem(phanloai, corpus):
    summary = phanloai("audit", corpus)
    assert summary.exit_code == 0 and "wrong.txt: It reads like the-thao" in summary.stdout
    records = list(map(json.loads, phanloai("audit", corpus, "--format", "jsonl").stdout.splitlines()))
    assert [record["problem"] for record in records[:3]] == ["empty", "label", "copy"]
    assert records[1]["id"] == str(corpus / "xe" / "wrong.txt") and records[1]["suggested"] == "the-thao"


@pytest.mark.parametrize("name", ["clean", "clean.jsonl", "clean.csv", "clean.xlsx", "clean.parquet"])
def test_a_cleaned_copy_reads_back_as_the_corpus_should_have_been(phanloai, corpus, sample, tmp_path, name):
    before, relabel = contents(corpus), ("--wrong-labels", "relabel", "--min-confidence", "0.1")
    findings = tmp_path / f"findings{name[5:] or '.csv'}"
    result = phanloai("audit", corpus, "--clean", tmp_path / name, *relabel, "-o", findings)
    assert "Dropped 2 (copy: 1, empty: 1). Relabelled 1." in result.stderr and "Empty texts: 1" in result.stdout
    cleaned, expected = (
        Counter((one.full_text.strip(), one.label) for one in read_corpus(path)) for path in (tmp_path / name, sample)
    )
    assert cleaned == expected and contents(corpus) == before and findings.exists()


@pytest.fixture
def table(examples):
    """The sample as a user's own table, with numbers for its topics."""
    texts, labels = zip(*examples, strict=True)
    return pd.DataFrame({"Báo": "Báo Sáng", "Chủ đề": pd.factorize(pd.Series(labels))[0], "body": texts, "Lượt xem": 7})


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_a_cleaned_table_keeps_its_columns_and_its_spelling_of_labels(phanloai, table, tmp_path, suffix):
    spoilt, path = pd.concat([table, table[-1:]], ignore_index=True), tmp_path / f"news.{suffix}"
    spoilt.loc[0, "Chủ đề"] = table["Chủ đề"].max()
    if suffix == "jsonl":
        spoilt.to_json(path, orient="records", lines=True)
    else:
        {"csv": spoilt.to_csv, "xlsx": spoilt.to_excel, "parquet": spoilt.to_parquet}[suffix](path, index=False)
    relabel = ("--wrong-labels", "relabel", "--min-confidence", "0.1")
    phanloai("audit", path, "--text-column", "body", "--clean", tmp_path / "clean.parquet", *relabel)
    assert pd.read_parquet(tmp_path / "clean.parquet").equals(table.astype(str) if suffix == "csv" else table)


def test_tables_with_unlike_headings_are_cleaned_into_one_that_reads_back(phanloai, table, tmp_path):
    table[::2].rename(columns={"body": "Nội dung"}).to_csv(tmp_path / "a.csv", index=False)
    table[1::2].rename(columns={"body": "text", "Chủ đề": "label"}).to_csv(tmp_path / "b.csv", index=False)
    phanloai("audit", tmp_path / "a.csv", tmp_path / "b.csv", "--clean", tmp_path / "clean.csv")
    cleaned = pd.read_csv(tmp_path / "clean.csv")
    assert list(cleaned) == ["id", "label", "text", "Báo", "Lượt xem"]
    assert sorted(cleaned["text"].str.strip()) == sorted(table["body"].str.strip())


def test_the_records_say_what_the_cleaned_copy_did(phanloai, corpus, tmp_path):
    result = phanloai("audit", corpus, "--clean", tmp_path / "clean", "--wrong-labels", "keep", "-f", "jsonl")
    assert [json.loads(line)["action"] for line in result.stdout.splitlines()[:3]] == ["dropped", "kept", "dropped"]
    assert (tmp_path / "clean" / "xe" / "wrong.txt").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--clean", "corpus"], "it exists"),
        (["--clean", ""], "needs a name"),
        (["--clean", "taken.csv"], "it exists"),
        (["--clean", "corpus/xe/new"], "inside the corpus"),
        (["-o", "corpus/findings.csv"], "inside the corpus"),
        (["--clean", "new.csv", "-o", "new.csv"], "outside --clean"),
        (["--wrong-labels", "relabel"], "Add --clean"),
    ],
)
def test_nothing_is_replaced_or_written_into_the_corpus(phanloai, corpus, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.csv").write_text("mine")
    before, result = contents(tmp_path), phanloai("audit", "corpus", *options)
    assert result.exit_code == 2 and message in result.stderr and contents(tmp_path) == before
