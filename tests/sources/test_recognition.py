"""A table is never one article, and an article is never a table."""

import unicodedata

import pytest

ROWS = [
    ("Đội tuyển thắng đậm", "Tiền đạo ghi ba bàn, đưa đội tuyển vào bán kết."),
    ("Lãi suất giảm", "Nhiều ngân hàng hạ lãi suất huy động từ đầu tháng."),
    ("Thi tốt nghiệp", "Học sinh cả nước làm bài thi môn toán sáng nay."),
]
PARAGRAPH = " ".join(text for _, text in ROWS)


def table(top, separator="\t"):
    quote = '"' if separator == "," else ""
    return "\r\n".join([*top, *(f"{title}{separator}{quote}{text}{quote}" for title, text in ROWS), ""])


def composed(text):
    return unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "top", [["Tiêu đề\tNội dung"], ["Tin trong tuần\t", "title\ttext"], ["Điểm tin, tháng 5.", "", "TIEU DE\tnoi_dung"]]
)
def test_a_table_in_a_text_file_or_a_pipe(read, piped, encode, top, separator):
    data = encode(table([line.replace("\t", separator) for line in top], separator))
    for articles in read("a.txt", data), piped(data):
        assert [(composed(one.title), composed(one.text)) for one in articles] == ROWS


def test_a_note_below_a_table_does_not_make_it_one_article(read):
    *rows, note = read("a.txt", table(["Điểm tin", "Tiêu đề\tNội dung"]) + "Nguồn: tổng hợp")
    assert [(one.title, one.text) for one in rows] == ROWS and "ends before" in note.error


@pytest.mark.parametrize("heading", ["text", "Nội dung"])
def test_a_table_of_one_column(read, heading):
    texts = [text for _, text in ROWS]
    assert [one.text for one in read("a.txt", "\r\n".join([heading, *texts]).encode("utf-16"))] == texts


@pytest.mark.parametrize(
    "text",
    [table([]), table(["headline\tstory"]), table(["Tin", "headline,story"], ",")],
)
def test_a_table_without_the_text_column_asks_for_it(read, piped, text):
    for articles in read("a.txt", text), piped(text.encode()):
        assert articles and all("--text-column" in one.error for one in articles)


@pytest.mark.parametrize("text", ['["Giá vàng tăng", "Đội tuyển thắng"]', '[["Giá vàng tăng", "kinh-doanh"]]'])
def test_a_json_array_without_names_is_no_article(piped, text):
    assert "Write each article as" in piped(text.encode())[0].error


@pytest.mark.parametrize(
    "text",
    [
        f"Văn bản, hồ sơ, giấy tờ\n{PARAGRAPH}",
        f"Nội dung\n\n{PARAGRAPH}",
        f"Lịch họp\n{PARAGRAPH}\nGiờ\tNội dung\n8h\tKhai mạc hội nghị toàn quốc",
        f"Lịch họp\nGiờ\tNội dung\n8h\tKhai mạc hội nghị toàn quốc\n{PARAGRAPH}",
        "Giá vàng hôm nay\nLoại\tMua\tBán\nSJC\t84,5\t86,5\nNhẫn\t83,1\t84,9",
        *("".join(f"{marker}\t{text}\n" for _, text in ROWS) for marker in ("", "•", "1.", "Phóng viên:")),
        "Giá tăng 2,5 triệu\nLãi suất giảm còn 4,5 điểm\nTỷ giá tăng thêm 1,2 điểm",
    ],
)
def test_an_article_with_a_list_or_a_table_in_it_is_one_article(read, text):
    assert [one.text for one in read("a.txt", text)] == [text]
