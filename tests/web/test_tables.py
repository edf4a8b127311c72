import io
import itertools
import re

import pytest
import xlsxwriter
from lxml import html

from phanloai import table
from phanloai.model import container
from phanloai.web import uploads
from tests.table.offices import TARGET, as_rows, as_saved_csv, as_workbook
from tests.table.offices import students as records


def load(client, data, name="bảng.csv"):
    return client.post("/table", data={"file": (io.BytesIO(data), name)}).location


def shown(client, address, **choices):
    response = client.get(address, query_string=choices)
    assert response.status_code == 200
    tree = html.fromstring(response.text)
    return " ".join(tree.xpath("//main//*[@role='alert']/text()")), bool(tree.xpath("//*[@id='confusion']"))


def test_the_downloaded_model_has_the_overrides(client, students, tmp_path):
    address = load(client, students.read_text("utf-8").encode("utf-16"))
    choices = {"target": "Tốt nghiệp", "kind:Đi làm thêm": "ignored", "kind:Tốt nghiệp": "numeric", "smoothing": "0,5"}
    (path := tmp_path / "got.model").write_bytes(client.get(f"{address}/model", query_string=choices).data)
    expected = table.train(table.read(students), "Tốt nghiệp", {"Đi làm thêm": "ignored"}, 0.5)
    assert table.load(path).probability_tables() == expected.probability_tables()


def test_an_ambiguous_number_is_mended_by_its_control(client):
    address = load(client, b"x;y\n1.234;a\n2.345;a\n7.456;b\n8.567;b\n")
    assert "ô “Dấu thập phân”" in shown(client, address, target="y")[0]
    assert shown(client, address, target="y", decimal="point") == ("", True)
    assert "Làm trơn Laplace" in shown(client, address, target="y", decimal="point", smoothing="nan")[0]


def test_another_sheet_can_be_chosen(client):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        for name, target in (("Một", "y"), ("Hai", "z")):
            sheet = book.add_worksheet(name)
            for place, row in enumerate([("x", target), *[("p", "a"), ("q", "b")] * 4]):
                sheet.write_row(place, 0, row)
    address = load(client, data.getvalue(), "a.xlsx")
    assert shown(client, address, sheet="Hai", target="y") == ("", False)
    assert shown(client, address, sheet="Hai", target="z") == ("", True)
    assert "Hai" in shown(client, address, sheet="Ba")[0]


def test_cells_stay_text_and_faults_are_named(client):
    address = load(client, b"<img>,y\n" + b"=1+1,<img>\nq,b\n" * 4)
    cases = f"{address}?target=y"
    page = client.post(cases, data={"file": (io.BytesIO(b"<img>,n\n=1+1,1\n"), "c.csv")}, follow_redirects=True)
    tree = html.fromstring(page.text)
    assert not tree.xpath("//img")
    assert b"'=1+1,1,<img>" in client.get(tree.xpath("//*[@id='results']//a/@href")[1]).data
    page = client.post(cases, data={"file": (io.BytesIO(b"a,b\n1,2\n"), "c.csv")}, follow_redirects=True)
    assert "không có cột" in page.text
    assert "Tệp bị hỏng" in shown(client, load(client, b"PK\x03\x04 damaged"))[0]


def test_the_least_recently_used_upload_goes(client, monkeypatch):
    monkeypatch.setattr(uploads, "KEPT_FILES", 2)
    first, second = (load(client, b"x,y\n1,2\n") for _ in range(2))
    client.get(first)
    load(client, b"x,y\n1,2\n")
    assert (client.get(first).status_code, client.get(second).status_code) == (200, 404)


GOOD = as_saved_csv(as_rows(records()))


@pytest.mark.parametrize(
    ("data", "choices"),
    [
        (b"", {}),
        (b"%PDF-1.7\n", {}),
        (b"\xd0\xcf\x11\xe0", {}),
        (b"a,b\n", {}),
        (b"a,A\n1,2\n", {}),
        (b'a,b\n1,x\n2,"y\n3,z\n', {}),
        (b"a,b\n1,x\n1,y\n", {"target": "b"}),
        (b"a,b\n1,x\n2,x\n", {"target": "b"}),
        (b"a,b\n1,\n2,\n", {"target": "b"}),
        (b"x;y\n1.234;a\n2.345;b\n", {"target": "y"}),
        (as_workbook(A=as_rows(records()), B=as_rows(records())), {}),
        (as_workbook(A=[]), {}),
        (as_workbook(A=[]), {"sheet": "B"}),
        (GOOD, {"header": "99"}),
        (GOOD, {"header": "49"}),
        (GOOD, {"rows": "x"}),
        (GOOD, {"rows": "500"}),
        (GOOD, {"decimal": "x"}),
        (GOOD, {"target": "Mã SV"}),
        (GOOD, {"target": TARGET, "smoothing": "-1"}),
        (GOOD, {"target": TARGET, "kind:Hệ": "numeric"}),
        (GOOD, {"target": TARGET, "kind:Hệ": "x"}),
        (GOOD, {"target": TARGET, "cases": "gone"}),
    ],
    ids=itertools.count(),
)
def test_a_fault_is_in_the_language_of_the_page_and_names_no_option(client, data, choices):
    address = load(client, data)
    vietnamese, english = (shown(client, address, **choices, lang=language)[0] for language in ("vi", "en"))
    assert english and "--" not in vietnamese + english
    assert vietnamese and not re.search(r"(?i)\b(the|it|is|has|row|column|cannot)\b", vietnamese)


def test_a_file_that_is_no_table_model_is_refused(client, tmp_path):
    container.write(tmp_path / "model", "text", 1, {}, {})
    for data in ((tmp_path / "model").read_bytes(), b"PK\x03\x04 cut short"):
        assert "Không dùng được a.model" in shown(client, load(client, data, "a.model"))[0]


@pytest.mark.parametrize(("language", "name", "other"), [("vi", "(cột 3)", "(column"), ("en", "(column 3)", "(cột")])
def test_a_column_without_a_heading_is_named_in_the_pages_language(client, language, name, other):
    address = load(client, b"x,y,,z\n" + b"p,a,m,k\nq,b,n,l\n" * 6)
    page = client.get(address, query_string={"target": "y", "kind:(column 3)": "categorical", "lang": language})
    tree = html.fromstring(page.text)
    assert name in tree.xpath("//*[@id='probabilities']//th/text()") and other not in tree.text_content()
