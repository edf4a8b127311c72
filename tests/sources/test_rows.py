import csv
import io
import json
import re
import unicodedata

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from phanloai.sources.lines import Stream
from phanloai.sources.reader import Columns
from phanloai.sources.rows import read_sheets

HEADER = ["id", "text", "label"]
ROWS = [["1", 'Giá vàng tăng, "kỷ lục"; lãi suất giảm', "kinh doanh"], ["2", "Đội tuyển\nthắng đậm", "thể thao"]]
CELLS = st.text('ađ ,;\t|"\n', max_size=12).map(str.strip)


def written(rows, separator=",", end="\r\n"):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue().replace("\r\n", end)


def cells(articles):
    return [[unicodedata.normalize("NFC", cell) for cell in (a.id, a.text, a.label)] for a in articles]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("top", ["", "sep={0}\r\n", "Bài báo, tháng 5{0}{0}\r\n{0}{0}\r\n\r\nText\r\n"])
def test_tables_as_people_save_them(read, encode, top, separator, end):
    table = written([[" ID", "Text ", "LABEL"], ROWS[0], [], ["", "", ""], ROWS[1]], separator, end)
    assert cells(read("a.csv", encode(top.format(separator).replace("\r\n", end) + table))) == ROWS


def test_excel_unicode_text_and_joined_files(read):
    assert cells(read("a.txt", written([HEADER, *ROWS], "\t").encode("utf-16"))) == ROWS
    assert cells(read("a.csv", b"".join(written([HEADER, row]).encode("utf-8-sig") for row in ROWS))) == ROWS


def test_one_column_keeps_its_commas(read):
    assert [a.text for a in read("a.csv", 'text\nmột, hai; ba\n"bốn, năm"\n')] == ["một, hai; ba", "bốn, năm"]


def test_a_huge_cell_and_line_numbers(read):
    articles = read("a.csv", written([["text", "label"], ["dài\n" * 100_000 + "hết", "a"], ["ngắn", "b"]]))
    assert [(a.id, len(a.text)) for a in articles] == [("a.csv:2", 400_003), ("a.csv:100003", 4)]


@pytest.mark.parametrize("later", ["3,ba,c", '3,"ba, bốn",c', '3,màn hình 5",c', '3,"Ba" nói,c'])
def test_an_unclosed_quote_swallows_nothing(read, later):
    bad, *rest = read("a.csv", f'id,text,label\n1,"một,a\n2,hai,b\n{later}\n4,năm,d\n')
    assert bad.id == "a.csv:2" and "never closed" in bad.error
    assert [article.label for article in rest] == ["b", "c", "d"]


def test_rows_of_the_wrong_width(read):
    long, short, good = read("a.csv", "id,text,label\n1,một, hai,a\n2\n3,ba,c,,\n")
    assert "4 cells under 3" in long.error and "ends before" in short.error and good.text == "ba"


def test_quotes_that_never_close_take_linear_time(read):
    assert "Too many quotation marks" in read("a.csv", "text,label\n" + 'a","b\n' * 20_000)[-1].error


@pytest.mark.parametrize(
    ("table", "reason"), [("mã;bài\n1;một\n", "'mã', 'bài'"), ("text,text\na,b\n", "2 columns are named")]
)
def test_a_wrong_header_is_one_error(read, table, reason):
    (article,) = read("a.csv", table)
    assert reason in article.error


def test_a_header_is_found_without_knowing_its_names():
    (table,) = read_sheets(Stream(io.BytesIO("Kết quả, 2024;;\n\n;điểm;đỗ\nAn;7,5;có\nBa;4,5;không\n".encode())))
    assert table.header == ["", "điểm", "đỗ"]
    assert [row.cells for row in table.rows] == [["An", "7,5", "có"], ["Ba", "4,5", "không"]]


@given(st.lists(st.tuples(CELLS, CELLS), max_size=6), st.sampled_from(",;|"))
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    like_a_row = re.compile(rf"\w.*[{separator}](?! ).*\w")  # with a line break, such a cell could as well be two rows
    rows = [row for row in rows if not any("\n" in cell and like_a_row.search(cell) for cell in row)]
    (table,) = read_sheets(Stream(io.BytesIO(written([["text", "label"], *rows], separator).encode())), ["text"])
    assert [tuple(row.cells) for row in table.rows] == [row for row in rows if any(row)]


@given(st.text('ađ ,;"\n\r\0', max_size=60))
def test_the_row_after_any_mess_is_read(read, mess):
    assert read("a.csv", f"text,label\nmột,a\n{'x' * 200},b\n{mess}\ncuối,z\n")[-1].label == "z"


def test_a_stray_quotation_mark_in_a_title_does_not_hide_the_header(read):
    assert [one.label for one in read("a.csv", '"Tin tháng 5\ntext,label\nmàn hình 5",a\nhai,b\n')] == ["a", "b"]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("between", [0, 2, 30])
def test_two_stray_quotation_marks_swallow_nothing(read, separator, between):
    middle = ["Đội tuyển thắng đậm,the-thao"] * between
    lines = ["text,label", '"Giá vàng tăng mạnh,kinh-doanh', *middle, 'Ra mắt tivi 55",cong-nghe', "Mổ tim,suc-khoe"]
    bad, *rest = read("a.csv", "\n".join(lines).replace(",", separator))
    assert bad.id == "a.csv:2" and "never closed" in bad.error
    assert [article.label for article in rest] == ["the-thao"] * between + ["cong-nghe", "suc-khoe"]


@pytest.mark.parametrize(
    "text", ["Vàng tăng, đô la giảm\nDầu đứng giá", "Tăng 2,5 triệu\nDầu giảm", "đẹp,pin lâu\ntốt"]
)
def test_a_cell_of_several_lines_with_commas_stays_one(read, text):
    rows = [["máy tốt", "khen"], ["máy nóng", "chê"]] * 5 + [[text, "khen"]]
    for order in 1, -1:
        table = written(row[::order] for row in [["text", "label"], *rows])
        assert [[one.text, one.label] for one in read("a.csv", table)] == rows


@pytest.mark.parametrize(
    "header",
    [
        ["Tiêu đề", "Tóm tắt", "Nội dung", "Chủ đề"],
        ["TIÊU ĐỀ", "SAPO", unicodedata.normalize("NFD", "NỘI DUNG"), "Chuyên mục"],
        ["tieu_de", "Tom tat", "NoiDung", "chu-de"],
    ],
)
def test_vietnamese_headings(read, header):
    row, book = ["một", "hai", "ba", "bốn"], io.BytesIO()
    with xlsxwriter.Workbook(book) as workbook:
        sheet = workbook.add_worksheet()
        for number, cells in enumerate([["Điểm tin"], header, row]):
            sheet.write_row(number, 0, cells)
    record = json.dumps(dict(zip(header, row, strict=True)))
    for name, data in {"a.csv": written([header, row]), "a.xlsx": book.getvalue(), "a.jsonl": record}.items():
        assert [[one.title, one.lead, one.text, one.label] for one in read(name, data)] == [row]


def test_english_headings_and_named_columns_come_first(read):
    data = "Nội dung,text,Chủ đề,label,Tiêu đề\nmột,hai,ba,bốn,năm"
    assert [(one.full_text, one.label) for one in read("a.csv", data)] == [("năm\nhai", "bốn")]
    assert [(one.full_text, one.label) for one in read("a.csv", data, Columns("tiêu đề", "Chủ đề"))] == [("năm", "ba")]
