"""`classify --keep-columns`, from every format of records to every other."""

import csv
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from python_calamine import CalamineWorkbook

from phanloai.output.formats import RECORD_FORMATS, Field, write_records

arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

BANK, MATCH = "Ngân hàng giảm lãi suất cho doanh nghiệp", "Đội tuyển thắng trận chung kết bóng đá"
ROWS = [
    {"mã": "007", "text": BANK, "topic": "mine", "views": 12, "share": 0.5, "day": date(2025, 3, 1)},
    {"mã": "008", "text": "", "topic": "none", "views": 0, "share": -1.5, "day": date(2025, 3, 2)},
    {"mã": "009", "text": MATCH, "topic": "hers", "views": -3, "share": 2.25, "day": date(2025, 3, 3)},
]


def save(path, rows):
    with path.open("wb") as file:
        write_records(file, path.suffix[1:], [Field(name, type(value)) for name, value in rows[0].items()], rows)
    return path


def lines(path, *records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def load(path):
    if path.suffix == ".parquet":
        return parquet.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        header, *rows = (
            CalamineWorkbook.from_path(path).get_sheet_by_name("Sheet1", load_merged_cells=False).to_python()
        )
        return [dict(zip(header, row, strict=True)) for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


@pytest.fixture
def kept(phanloai, tmp_path):
    def run(suffix, *inputs, status=0):
        result = phanloai("classify", *inputs, "--keep-columns", "-o", tmp_path / f"out.{suffix}")
        assert result.exit_code == status, result.stderr
        return load(tmp_path / f"out.{suffix}")

    return run


@pytest.mark.parametrize("target", RECORD_FORMATS)
@pytest.mark.parametrize("source", RECORD_FORMATS)
def test_values_and_types_are_kept_where_the_formats_have_them(kept, tmp_path, source, target):
    found = kept(target, save(tmp_path / f"in.{source}", ROWS))
    assert [row["topic"] or None for row in found] == ["kinh-doanh", None, "the-thao"]
    assert list(found[0])[-6:] == ["mã", "text", "input_topic", "views", "share", "day"]
    for row, given in zip(found, ROWS, strict=True):
        assert (row["mã"], row["text"] or "", row["input_topic"]) == (given["mã"], given["text"], given["topic"])
        for name in ("views", "share", "day"):
            is_text = "csv" in (source, target) or (name == "day" and "jsonl" in (source, target))
            assert row[name] == (str(given[name]) if is_text else given[name])


def test_no_column_is_lost_to_a_clash_or_a_missing_heading(kept, tmp_path):
    (tmp_path / "in.csv").write_text(f'id,text,topic,input_topic,Note,Note,,\n1,{BANK},a,b," c ",d,e,\n', "utf-8")
    (row,) = kept("jsonl", tmp_path / "in.csv")
    assert dict(list(row.items())[-7:]) == {
        **{"input_id": "1", "text": BANK, "input_input_topic": "a", "input_topic": "b"},
        **{"Note": " c ", "Note (2)": "d", "column 7": "e"},
    }


@pytest.mark.parametrize("target", RECORD_FORMATS)
def test_files_with_different_columns_and_rows_that_fail(kept, tmp_path, target):
    first = lines(tmp_path / "a.jsonl", *[{"text": BANK, "a": "x"}] * 300, {"a": "no text"}, 7)
    found = kept(target, "--text", BANK, first, lines(tmp_path / "b.jsonl", {"b": "y", "text": MATCH}), status=1)
    cells = [(row.get("a") or "", row.get("b") or "", bool(row["reason"])) for row in found]
    assert cells == [("", "", 0), *[("x", "", 0)] * 300, ("no text", "", 1), ("", "", 1), ("", "y", 0)]


def test_formulas_stay_text(kept, tmp_path):
    source = lines(tmp_path / "in.jsonl", {"text": BANK, "=A1": "=1+1", "list": ["a;=B2"]})
    (row,) = kept("csv", source)
    assert (row["'=A1"], row["list"]) == ("'=1+1", '["a;\'=B2"]')
    assert kept("xlsx", source)[0]["=A1"] == "=1+1"


def test_parquet_finds_a_type_for_all_of_a_column(kept, tmp_path):
    one = {"number": 1, "mixed": 1, "long": 2**60, "huge": 2**70, "tags": [], "about": {"a": 1}, "empty": {}}
    other = {"number": 1.5, "mixed": "x", "long": 1, "huge": 1, "tags": ["a"], "about": {"b": [True]}, "empty": None}
    found = kept("parquet", lines(tmp_path / "in.jsonl", {"text": BANK} | one, {"text": BANK} | other))
    assert [[row[name] for name in one] for row in found] == [
        [1.0, "1", 2**60, str(2**70), [], {"a": 1, "b": None}, "{}"],
        [1.5, "x", 1, "1", ["a"], {"a": None, "b": [True]}, None],
    ]


def test_parquet_keeps_its_own_types_and_other_formats_take_them(kept, tmp_path):
    table = arrow.table(
        {
            "text": arrow.array([BANK, None], arrow.large_string()),
            "small": arrow.array([1, None], arrow.int8()),
            "price": [Decimal("-1.50"), Decimal("12345678901234567.89")],
            "seen": arrow.array([datetime(2025, 3, 1, 8, tzinfo=UTC), None], arrow.timestamp("ns", "UTC")),
            "outlet": arrow.array(["a", "a"]).dictionary_encode(),
            "raw": [b"\xff", b""],
            "ratio": [float("inf"), 1.0],
            "pairs": arrow.array([[("a", 1)], []], arrow.map_(arrow.string(), arrow.int32())),
        }
    )
    parquet.write_table(table, source := tmp_path / "in.parquet")
    kept("parquet", source)
    assert parquet.read_table(tmp_path / "out.parquet", columns=table.column_names) == parquet.read_table(source)
    first, second = kept("xlsx", source)
    assert list(first.values())[-7:] == [1, -1.5, "2025-03-01 08:00:00+00:00", "a", "/w==", "inf", '[["a",1]]']
    assert second["price"] == "12345678901234567.89"
    assert datetime.fromisoformat(kept("jsonl", source)[0]["seen"]) == datetime(2025, 3, 1, 8, tzinfo=UTC)


def test_the_table_for_people_is_refused(phanloai):
    result = phanloai("classify", "--text", BANK, "--keep-columns")
    assert (result.exit_code, "--format csv" in result.stderr) == (2, True)
