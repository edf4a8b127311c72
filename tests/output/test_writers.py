import csv
import io
import json
import re
import unicodedata

import msgspec
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from phanloai.file_names import safe_name
from phanloai.formulas import inert
from phanloai.output.csv import write_csv
from phanloai.output.jsonl import write_jsonl
from phanloai.output.terminal import Column, display_width, write_table
from phanloai.sources.article import Article
from phanloai.sources.lines import Stream
from phanloai.sources.rows import read_sheets

ANY_TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from('=+-@ \t\r\n\x1b\x85\u2028",./\udce9'))


def written(writer, *arguments):
    stream = io.BytesIO()
    writer(stream, *arguments)
    return stream.getvalue()


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@given(st.lists(st.text()))
def test_json_lines_give_back_any_text_one_record_a_line(texts):
    lines = written(write_jsonl, ({"text": text} for text in texts)).decode().splitlines()
    assert [json.loads(line)["text"] for line in lines] == texts


def test_json_lines_stay_valid_for_undecodable_names_and_huge_numbers():
    data = written(write_jsonl, [{"id": "caf\udce9.txt", "title": "a\ud83d", "other": [10**30]}])
    assert msgspec.json.decode(data) == {"id": "caf\\xe9.txt", "title": "a\ufffd", "other": [10**30]}


def test_a_name_read_under_an_ascii_locale_is_written_as_the_utf8_it_is():
    name = "bóng đá.txt".encode().decode("ascii", "surrogateescape")
    assert msgspec.json.decode(written(write_jsonl, [name])) == "bóng đá.txt"


def test_csv_has_one_byte_order_mark_and_a_header_even_without_rows():
    assert written(write_csv, ["chủ đề"], []) == "\ufeffchủ đề\r\n".encode()
    assert written(write_csv, ["n"], [[1]] * (3 * 256)).count("\ufeff".encode()) == 1


@given(st.lists(st.lists(st.text('aệ ,"\r\n') | st.none() | st.floats() | st.integers() | st.dates(), min_size=1)))
def test_csv_is_as_the_csv_module_writes_it(rows):
    expected = io.StringIO("\ufeffa\r\n", newline="")
    expected.seek(0, io.SEEK_END)
    csv.writer(expected).writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    assert written(write_csv, ["a"], rows).decode() == expected.getvalue()


@pytest.mark.parametrize("cell", ["=1+1", "+84 912", "-2+3", "@SUM(A1)", "  =A1", "\t1", "＝A1"])
def test_csv_holds_no_live_formula(cell):
    assert csv_rows(written(write_csv, [cell], [[cell]])) == [[f"'{cell}"]] * 2


@pytest.mark.parametrize("cell", ["a;=1+1", "a\t@A1", "\n=A1", "a\r\n -1+1", 'a;"=1+1', "a;;＝1"])
def test_a_formula_within_a_cell_gets_an_apostrophe(cell):
    ((written_cell,),) = csv_rows(written(write_csv, "a", [[cell]]))[1:]
    assert re.search("[;\t\n]'", written_cell) and written_cell.replace("'", "") == cell


@given(st.lists(st.text("a1 ;,\t\n\"'=+-@"), min_size=1))
def test_csv_holds_no_formula_however_it_is_split_and_reads_back(texts):
    rows = [[f"row{place}", f"a{text}b"] for place, text in enumerate(texts)]
    data = written(write_csv, ["id", "text"], rows)
    assert not re.search('[;\t\n][ "]*[-=+@]', data.decode())
    assume(not any(re.search("\n.*,", text) for text in texts))  # it may be taken for rows between stray quotes
    assert [row.cells for row in next(read_sheets(Stream(io.BytesIO(data)), ["id", "text"])).rows] == rows


def test_csv_leaves_numbers_and_ordinary_text_alone():
    row = [-1.5, "-3,25", None, " a = b", 'say "x",\ny']
    assert csv_rows(written(write_csv, "abcde", [row]))[1] == ["-1.5", "-3,25", "", " a = b", 'say "x",\ny']


@given(st.lists(st.tuples(ANY_TEXT, ANY_TEXT)))
def test_csv_keeps_its_shape_for_any_text(rows):
    read = csv_rows(written(write_csv, "ab", rows))[1:]
    assert [len(row) for row in read] == [2] * len(rows)
    assert not any(cell.lstrip(" \t\r\n").startswith(("=", "+", "@")) for row in read for cell in row)


def test_table_aligns_decomposed_and_wide_text():
    rows = [[unicodedata.normalize("NFD", "Thể thao"), "1"], ["東京", "22"], ["Xe", "333"]]
    lines = written(write_table, [Column("Topic"), Column("N", right=True)], rows).decode().splitlines()
    assert lines == ["Topic       N", "Thể thao    1", "東京       22", "Xe        333"]


@given(st.lists(st.tuples(ANY_TEXT, ANY_TEXT), min_size=1))
def test_table_on_a_terminal_fits_and_holds_no_control_character(rows):
    columns = [Column("a", cut="start"), Column("b", cut="end")]
    *lines, _ = written(write_table, columns, rows, 40).decode().split("\n")
    assert len(lines) == len(rows) + 1
    assert max(map(display_width, lines)) <= 40
    assert not any(unicodedata.category(character) == "Cc" for character in "".join(lines))


def test_table_cuts_the_start_of_a_path_only_on_a_narrow_terminal():
    columns, rows = [Column("Path", cut="start")], [["a/very/long/way/to/the/article.txt", "a note\x1b[2J"]]
    assert written(write_table, columns, rows, 16).decode() == "Path\n…the/article.txt\n    a note\ufffd[2J\n"
    assert rows[0][0].encode() in written(write_table, columns, rows)


def test_an_optional_column_gives_way_on_a_narrow_terminal():
    columns, rows = [Column("Path", cut="start"), Column("Title", cut="end", optional=True)], [["p" * 30, "t" * 50]]
    assert written(write_table, columns, rows, 40).decode().split() == ["Path", "p" * 30]
    assert written(write_table, columns, rows, 70).decode().split() == ["Path", "Title", "p" * 30, "t" * 37 + "…"]


def test_a_column_that_folds_becomes_a_note_rather_than_be_cut_or_push_another_out():
    columns = [Column("Path"), Column("Subjects", cut="end", folds=True), Column("Title", cut="end", optional=True)]
    rows = [["a.txt", "Ngân hàng, Chứng khoán", "t" * 24, "a note"], *[["b.txt", "", "u"]] * 300]
    assert written(write_table, columns, rows, 60) == written(write_table, columns, rows)
    lines = written(write_table, columns, rows, 50).decode().splitlines()
    assert lines[:4] == ["Path   Title", "a.txt  " + "t" * 24, "    subjects: Ngân hàng, Chứng khoán", "    a note"]
    assert lines[4:] == ["b.txt  u"] * 300


def test_table_is_written_before_its_rows_end():
    stream = io.BytesIO()

    def rows():
        yield from [["x"]] * 256
        yield [str(stream.getvalue().count(b"x"))]

    write_table(stream, [Column("a")], rows())
    assert stream.getvalue().split()[-1] == str(256).encode()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Thể thao", "Thể thao"),
        ("../../up", "up"),
        ("C:\\a|b?", "C-a-b"),
        ("nul.txt", "_nul.txt"),
        ("COM1", "_COM1"),
        ("..", "untitled"),
        ("end. ", "end"),
    ],
)
def test_safe_names(text, name):
    assert safe_name(text) == name


@given(ANY_TEXT, st.integers(1, 300))
def test_any_text_gives_one_visible_name_that_fits(text, times):
    name = safe_name(text * times)
    assert 0 < len(name.encode()) < 200
    assert not name.startswith(".") and not set(name) & set('/\\:*?"<>|\0\n')


def test_a_note_is_wrapped_between_words_only_on_a_terminal():
    columns, rows = [Column("Path")], [["a.txt", "because of: ngân_hàng +1.02, lãi_suất +0.42"]]
    wrapped = written(write_table, columns, rows, 34).decode().splitlines()
    assert wrapped[2:] == ["    because of: ngân_hàng +1.02,", "    lãi_suất +0.42"]
    assert len(written(write_table, columns, rows).splitlines()) == 3


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_missing_title_is_the_first_line_however_lines_end(end):
    assert Article(1, f"Giá vàng tăng{end}Sáng nay").headline == "Giá vàng tăng"
