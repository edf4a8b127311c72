import csv
import io
import json
import shutil
import sys
from pathlib import Path

import pytest

FOOTBALL = "Thủ môn cản phá quả phạt đền, giúp đội tuyển thắng trận chung kết"
ENGLISH = "The committee will publish the results of the survey before the end of this year."


@pytest.fixture
def classify(phanloai, model_file):
    return lambda *arguments, **options: phanloai("classify", "--model", model_file, *arguments, **options)


@pytest.fixture
def folder(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(sample / "xe", tmp_path / "bài báo")


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_bundled_model_labels_the_sample(phanloai, sample):
    result = phanloai("classify", sample, "--format", "jsonl")
    right = [Path(record["id"]).parent.name == record["topic"] for record in records(result)]
    assert (result.exit_code, len(right)) == (0, 78)
    assert sum(right) > 0.8 * 78


def test_every_format_tells_the_same(classify, folder):
    lines = records(classify(folder, "--format", "jsonl"))
    assert [record["id"] for record in lines] == sorted(map(str, folder.iterdir()))
    assert list(lines[0]) == ["id", "title", "topic", "confidence", "alternatives", "reason", "subjects", "also"]
    assert lines[0]["title"] == "Mẫu SUV cỡ nhỏ ra mắt với ba phiên bản"
    rows = csv.DictReader(io.StringIO(classify(folder, "--format", "csv").stdout_bytes.decode("utf-8-sig")))
    table = classify(folder).stdout.splitlines()[1:]
    for record, row, line in zip(lines, rows, table, strict=True):
        assert (row["id"], row["topic"], float(row["confidence"])) == (record["id"], "xe", record["confidence"])
        assert row["alternatives"].startswith(record["alternatives"][0]["topic"])
        assert line.startswith(record["id"]) and " Xe " in line and line.endswith(record["title"])


def test_parquet_holds_the_records(classify, folder):
    parquet = pytest.importorskip("pyarrow.parquet")
    for _ in range(2):
        assert classify(".", "--explain", "-o", "out.parquet").exit_code == 0
    assert parquet.read_table("out.parquet").to_pylist() == records(classify(".", "--explain", "-f", "jsonl"))[:6]


def test_parquet_without_its_extra_names_the_install_command(classify, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "phanloai.output.parquet", raising=False)
    result = classify(folder, "-o", "out.parquet")
    assert result.exit_code == 2 and ".[parquet]" in result.stderr
    assert list(folder.parent.iterdir()) == [folder]


def test_a_text_and_standard_input_agree_and_are_explained(classify):
    (typed,) = records(classify("--text", FOOTBALL, "--explain", "-f", "jsonl"))
    (piped,) = records(classify("-", "--explain", "-f", "jsonl", stdin=FOOTBALL))
    assert typed | {"id": "-"} == piped
    word = typed["evidence"][0]["word"]
    assert typed["topic"] == "the-thao" and word.replace("_", " ") in FOOTBALL.lower()
    assert f"because of: {word} +" in classify("--text", FOOTBALL, "--explain").stdout


def test_a_doubtful_article_keeps_its_topic_and_is_set_apart(classify, folder):
    arguments = [folder, "--text", "người dân và học sinh"]
    limit = sum(sorted(record["confidence"] for record in records(classify(*arguments, "-f", "jsonl")))[:2]) / 2
    result = classify(*arguments, "--min-confidence", limit, "--sort-into", "out", "-f", "jsonl")
    assert [record["doubtful"] for record in records(result)] == [True] + [False] * 6
    assert records(result)[0]["topic"] and "1 is doubtful" in result.stderr
    assert [name for name in files(folder.parent / "out") if not name.startswith("xe/")] == ["_doubtful/text.txt"]
    assert classify(*arguments, "--min-confidence", f"{limit:%}").stdout.count("? ") == 1


def test_a_bad_file_costs_only_itself(classify, folder):
    (folder / "picture.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)
    (folder / "photo.jpg").write_bytes(b"\xff\xd8")
    (folder / ".DS_Store").write_bytes(b"\0")
    result = classify(folder, "-f", "jsonl")
    assert result.exit_code == 1
    assert [record["topic"] for record in records(result)] == ["xe"] * 6 + [None]
    assert f"picture.txt: {records(result)[-1]['reason']}" in result.stderr
    assert "Labelled 6 articles. 1 input could not be read. Skipped 1 unsupported file (.jpg)." in result.stderr
    assert classify(folder / "picture.txt").exit_code == 2


def test_an_empty_or_foreign_text_gets_a_reason_and_is_no_failure(classify):
    result = classify("--text", "", "--text", ENGLISH, "-f", "jsonl")
    assert [(record["topic"], bool(record["reason"])) for record in records(result)] == [(None, True)] * 2
    assert result.exit_code == 0 and "2 got no topic" in result.stderr


@pytest.mark.parametrize("output_format", ["table", "jsonl", "csv"])
def test_an_undecodable_file_name_is_spelt_out(classify, tmp_path, output_format):
    try:
        (tmp_path / "caf\udce9\x1b.txt").write_text(FOOTBALL, "utf-8")
    except OSError:
        pytest.skip("this file system allows only Unicode names")
    result = classify(tmp_path, "-f", output_format)
    assert result.exit_code == 0 and "\\xe9" in result.stdout_bytes.decode()


@pytest.mark.parametrize("target", ["bài báo/sorted", "./bài báo", "elsewhere"])
def test_a_rerun_reads_none_of_its_own_results(classify, folder, target):
    originals = files(folder)
    arguments = ["./bài báo/", "--sort-into", target, "-o", folder / "topics.csv"]
    assert "Copied 6 " in classify(*arguments).stderr
    after = files(folder.parent)
    rerun = classify(*arguments)
    assert rerun.exit_code == 0 and "Labelled 6 articles. Copied 0 " in rerun.stderr
    assert files(folder.parent) == after
    assert files(folder.parent / target / "xe") == originals


def test_records_are_sorted_as_text_files(classify, folder):
    (folder / "news.csv").write_text(f'id,Nội dung\n7,"{FOOTBALL}"\n', "utf-8")
    classify(folder / "news.csv", "--text-column", "nội dung", "--sort-into", "out")
    assert files(folder.parent / "out") == {"the-thao/7.txt": FOOTBALL.encode()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "missing"),
        (["empty"], "No articles in empty"),
        (["bài báo", "--model", "news.jsonl"], "news.jsonl"),
        (["news.jsonl", "-o", "./news.jsonl"], "one of the inputs"),
        ([".", "-o", "news.jsonl"], "one of the inputs"),
        (["bài báo", "-o", "out.xls"], ".csv"),
        (["bài báo", "-o", "news.jsonl/out.csv"], "Cannot write"),
        (["bài báo", "--sort-into", "news.jsonl"], "it is a file"),
        (["bài báo", "--sort-into", ""], "empty path"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(classify, folder, arguments, message):
    (folder.parent / "empty").mkdir()
    (folder.parent / "news.jsonl").write_text(json.dumps({"id": 1, "text": FOOTBALL}))
    before = files(folder.parent)
    result = classify(*arguments)
    (line,) = result.stderr.splitlines()
    assert line.startswith("Error: ") and message in line
    assert (result.exit_code, result.stdout, files(folder.parent)) == (2, "", before)
