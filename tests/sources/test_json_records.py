import bz2
import gzip
import json
import lzma
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phanloai.limits import ARTICLE_BYTES
from phanloai.sources.reader import Columns

RECORDS = [{"id": 7, "text": "Giá vàng tăng mạnh"}, {"id": "b", "text": "Đội tuyển thắng\nđậm"}]
EXPECTED = [(record["id"], record["text"]) for record in RECORDS]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(max_codepoint=0xDFFF)),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "text", "Text", "title", "label", "other"]), inner)
    ),
    max_leaves=8,
)


def pairs(articles):
    return [(article.id, unicodedata.normalize("NFC", article.text)) for article in articles]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\n \n"])
def test_encodings_and_line_ends(read, encode, end):
    assert pairs(read("a.jsonl", encode(end.join(LINES) + end))) == EXPECTED


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("document", [RECORDS, {"title": "Tin", "articles": RECORDS}])
def test_a_json_document(read, encode, document, indent):
    assert pairs(read("a.json", encode(json.dumps(document, indent=indent, ensure_ascii=False)))) == EXPECTED


def test_json_lines_named_json_and_one_indented_object(read):
    assert pairs(read("a.json", "\n".join(LINES))) == EXPECTED
    assert pairs(read("a.json", json.dumps(RECORDS[0], indent=1))) == EXPECTED[:1]
    assert read("a.json", "[]") == read("a.jsonl", "") == []


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed(read, suffix, module):
    data = module.compress("\n".join(LINES).encode())
    assert pairs(read(f"a.jsonl.{suffix}", data)) == EXPECTED
    for damaged in data[:-9], b"not compressed at all":
        assert "damaged" in read(f"a.jsonl.{suffix}", damaged)[-1].error


def test_a_file_cut_short_keeps_its_first_records(read):
    data = gzip.compress("".join(f'{{"text": "bài số {number}"}}\n' for number in range(5000)).encode())
    *good, last = read("a.jsonl.gz", data[: len(data) // 2])
    assert len(good) > 2000 and not any(article.error for article in good) and "cut short" in last.error


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"42", "not a JSON object"),
        (b'{"body": "x"}', "'body'. Name it with --text-column"),
        (b'{"text": {"a": 1}}', "holds a dict"),
        (b'{"text": "gi\xe1\xba\xa3m l\xc3i"}', "damaged"),
        (b'{"text": "%s"}' % (b"a" * ARTICLE_BYTES), "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_costs_only_itself(read, line, reason):
    first, good, bad, last = read("a.jsonl", b"\n".join([line, LINES[0].encode(), line, LINES[1].encode()]))
    assert pairs([good, last]) == EXPECTED
    assert (first.id, bad.id) == ("a.jsonl:1", "a.jsonl:3") and reason in bad.error


def test_what_other_programs_write(read):
    lines = ['{"text": "giá\\udc80 vàng"}', '{"id": NaN, "text": NaN}', '\ufeff{" TEXT": ["a", "b"], "ID": 0}']
    assert pairs(read("a.jsonl", "\n".join(lines))) == [("a.jsonl:1", "giá vàng"), ("a.jsonl:2", ""), (0, "a\nb")]


def test_a_title_may_stand_alone_but_not_in_for_a_body(read):
    body = "một hai ba " * 10
    data = f'{{"title": "Giá vàng", "url": "u"}}\n{{"title": "Giá vàng", "Thân bài": "{body}", "báo": "A"}}'
    alone, with_body = read("a.jsonl", data)
    assert alone.full_text == "Giá vàng" and "--text-column" in with_body.error
    named = read("a.jsonl", data, Columns(unicodedata.normalize("NFD", "thân BÀI"), group="Báo"))[1]
    assert (named.full_text, named.group, named.path) == (f"Giá vàng\n{body}", "A", None)


@given(st.lists(VALUES, max_size=4))
def test_any_json_leaves_its_neighbours_whole(read, values):
    articles = read("a.jsonl", "\n".join([LINES[0], *map(json.dumps, values), LINES[1]]))
    assert pairs([articles[0], articles[-1]]) == EXPECTED and len(articles) >= len(values) + 2
    for article in articles:
        assert f"{article.id}{article.full_text}{article.label}{article.error}".encode()


@given(st.binary(max_size=60))
def test_any_bytes_leave_their_neighbours_whole(read, noise):
    articles = read("a.jsonl", b"\n".join([LINES[0].encode(), noise, LINES[1].encode()]))
    assert pairs([articles[0], articles[-1]]) == EXPECTED


ROWS = [["Giá vàng tăng", "kinh-doanh"], [None, "xe"], ["Đội tuyển thắng", "the-thao"]]
OBJECTS = [{"text": text, "label": label} for text, label in ROWS]
LISTS = {name: [one[name] for one in OBJECTS] for name in ("text", "label")}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "table",
    [
        LISTS,
        {"source": "báo", **LISTS},
        {"data": LISTS},
        {"Nội dung": LISTS["text"], "Chủ đề": LISTS["label"]},
        {name: dict(enumerate(column)) for name, column in LISTS.items()},
        dict(enumerate(OBJECTS)),
        {"columns": ["text", "label"], "index": [0, 1, 2], "data": ROWS},
        {"schema": {"fields": [{"name": "text"}]}, "data": OBJECTS},
        {"title": "Tin", "train": OBJECTS[:2], "test": OBJECTS[2:]},
        {"title": "Tin", "data": {"items": OBJECTS}},
    ],
)
def test_a_table_in_one_object(read, table, indent):
    articles = read("a.json", json.dumps(table, indent=indent))
    assert [[one.text or None, one.label] for one in articles] == ROWS
    assert len({one.id for one in articles}) == 3 and not any(one.error for one in articles)


@pytest.mark.parametrize("others", [{"id": 1}, {"label": "xe", "tags": ["a", "b"]}, {"tags": ["a"]}])
def test_paragraphs_are_not_a_column(read, others):
    assert [one.text for one in read("a.json", json.dumps({"text": ["một", "hai"], **others}))] == ["một\nhai"]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_lone_list_is_ambiguous_outside_json_lines(read, indent):
    assert "several articles" in read("a.json", json.dumps({"text": ["một", "hai"]}, indent=indent))[0].error
    assert read("a.jsonl", json.dumps({"text": ["một", "hai"]}))[0].text == "một\nhai"


def test_a_wrappers_title_is_no_article(read):
    (article,) = read("a.json", json.dumps({"title": "Tin", "items": [{"story": "một hai ba " * 10}]}))
    assert "--text-column" in article.error
