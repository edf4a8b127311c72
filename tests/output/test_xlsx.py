import io
import logging
import zipfile

from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from phanloai.output import xlsx
from phanloai.output.xlsx import CELL_CHARACTERS, write_xlsx

TRICKY = [
    "=1+1",
    "{=A1}",
    "+84 912",
    "007",
    "1e5",
    "https://a.test/",
    "<r><t>x</t></r>",
    "_x0041_",
    "a\x01b",
    " a ",
    "&<",
]


def written(header, rows):
    stream = io.BytesIO()
    write_xlsx(stream, header, rows)
    return stream


def sheets(stream):
    book = CalamineWorkbook.from_filelike(io.BytesIO(stream.getvalue()))
    return [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]


@given(st.lists(st.sampled_from(TRICKY) | st.text(min_size=1), min_size=1, max_size=5))
def test_any_text_comes_back_as_that_text(texts):
    stream = written(texts, [texts])
    assert sheets(stream) == [[texts, texts]]
    xml = zipfile.ZipFile(stream).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml.replace(b"<family", b"") and b"<hyperlink" not in xml


def test_numbers_are_numbers_and_the_same_rows_give_the_same_bytes():
    rows = [[1, 0.25, True, None, "caf\udce9", 20260914194622123]]
    assert sheets(written("abcdef", rows))[0][1] == [1, 0.25, True, "", "caf\\xe9", "20260914194622123"]
    assert written("abcdef", rows).getvalue() == written("abcdef", rows).getvalue()


def test_a_cell_that_is_too_long_for_excel_is_cut_and_named(caplog):
    with caplog.at_level(logging.WARNING):
        ((_, (whole, long, wide)),) = sheets(written("abc", [["ầ" * CELL_CHARACTERS, "ầ" * 40_000, "😀" * 20_000]]))
    assert (len(whole), long[-2:], wide[-2:]) == (CELL_CHARACTERS, "ầ…", "😀…")
    assert max(len(text.encode("utf-16-le")) for text in (long, wide)) == 2 * CELL_CHARACTERS
    assert "Sheet1!B2, Sheet1!C2. Write .csv or .jsonl" in caplog.text


def test_rows_go_on_in_a_new_sheet_when_one_is_full(monkeypatch):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 3)
    assert sheets(written("n", [[1], [2], [3]])) == [[["n"], [1], [2]], [["n"], [3]]]
