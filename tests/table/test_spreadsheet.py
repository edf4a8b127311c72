"""The result as a workbook."""

import csv
import io
import shutil
import subprocess
import zipfile
from datetime import date

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from phanloai import table
from tests.table.offices import TARGET, as_rows, as_saved_csv, as_workbook, students, with_macros

HEADER = ["Mã SV", "Lớp", "Ghi chú", "Ngày sinh", "Điểm TB", "Chuyên cần", "Dự đoán"]
LABELS = {"Đúng hạn": "=1+1", "Trễ hạn": "<b>&_x0041_"}


@pytest.fixture(scope="module")
def marks_model():
    rows = [{"Điểm TB": record["Điểm TB"], TARGET: LABELS[record[TARGET]]} for record in students()]
    return table.train(table.from_records(rows), TARGET)


@pytest.fixture(scope="module")
def original():
    with xlsxwriter.Workbook(file := io.BytesIO(), {"strings_to_formulas": False}) as book:
        book.add_worksheet("Bìa").write(0, 0, "Khóa 23")
        sheet = book.add_worksheet("K23")
        sheet.set_column("A:Z", 14)
        sheet.merge_range("A1:G1", "DANH SÁCH")
        sheet.write_row("A3", HEADER)
        codes = ("00000000", "General", "General", "dd/mm/yyyy", "0.00", "0%")
        formats = [book.add_format({"num_format": code, "border": 1}) for code in codes]
        for row, (note, mark) in enumerate([("-", 8.5), ("=A1", 5.5), ("+84 1", 85), ("a\nb", 8)], 3):
            for column, value in enumerate([230000 + row, "19E1", note, date(2001, 2, row), mark, 0.95]):
                sheet.write(row, column, value, formats[column])
            sheet.write_blank(row, 8, None, formats[0])
        sheet.write("A8", "Tổng cộng")
        sheet.write_formula("E8", "=SUM(E4:E7)", None, 107)
    return file.getvalue()


def labelled(model, data, path, language="vi"):
    table.save_predictions(model.predict(table.read(data, model.column_names)), path, language)
    return path


def cells(data, sheet):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name(sheet, load_merged_cells=False).to_python()
    )


def test_the_answers_are_added_beside_the_rows_of_a_copy(marks_model, original, tmp_path):
    result = labelled(marks_model, original, tmp_path / "out.xlsx").read_bytes()
    rows = cells(result, "K23")
    assert ([row[:7] for row in rows], cells(result, "Bìa")) == (cells(original, "K23"), [["Khóa 23"]])
    assert rows[2][7:] == ["Dự đoán 2", "Độ tin cậy", "Lưu ý"]
    assert [row[7] for row in rows[3:]] == ["=1+1", "<b>&_x0041_", "", "=1+1", ""]
    assert "Điểm TB nằm quá xa" in rows[5][9]
    sheet = zipfile.ZipFile(io.BytesIO(result)).read("xl/worksheets/sheet2.xml")
    assert (sheet.count(b"<f>"), sheet.count(b'r="I4"')) == (1, 1)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_shows_each_cell_as_it_was(marks_model, original, tmp_path):
    (before := tmp_path / "in.xlsx").write_bytes(original)
    after = labelled(marks_model, original, tmp_path / "out.xlsx", "en")
    as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,2"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", as_shown, "--outdir", tmp_path, before, after]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    old, new = (list(csv.reader(io.StringIO((tmp_path / f"{n}-K23.csv").read_text("utf-8")))) for n in ("in", "out"))
    assert [row[:7] for row in new] == [row[:7] for row in old]
    assert new[3][:8] == ["00230003", "19E1", "-", "03/02/2001", "8.50", "95%", "", "=1+1"]
    assert (new[2][7], new[3][8][-1]) == ("label", "%")


def test_filters_take_in_the_answers_so_that_sorting_moves_them(marks_model, tmp_path):
    rows = as_rows(students(5), ["Mã SV", "Điểm TB"])

    def parts(finish):
        data = as_workbook(lambda book: finish(book.worksheets()[0]), S=rows)
        with zipfile.ZipFile(labelled(marks_model, data, tmp_path / "out.xlsx")) as result:
            return "".join(result.read(name).decode() for name in result.namelist())

    filtered = parts(lambda sheet: sheet.autofilter("A1:B6"))
    assert '<autoFilter ref="A1:E6"' in filtered and "S!$A$1:$E$6" in filtered
    styled = parts(lambda sheet: sheet.add_table("A1:B6", {"columns": [{"header": name} for name in rows[0]]}))
    assert "A1:B6" not in styled and '<tableColumn id="5" name="Lưu ý"/>' in styled


@pytest.mark.parametrize("language", ["en", "vi"])
def test_earlier_answers_are_not_learnt_from(marks_model, language, tmp_path):
    past = as_workbook(S=as_rows(students(), ["Điểm TB", TARGET]))
    once = labelled(marks_model, past, tmp_path / "once.xlsx", language).read_bytes()
    twice = table.read(labelled(marks_model, once, tmp_path / "twice.xlsx", language))
    assert (len(twice.columns), table.train(twice, TARGET).column_names) == (8, ["Điểm TB"])


def test_the_cells_of_csv_stay_text(marks_model, tmp_path):
    rows = as_rows([{"Mã": "007", "Lớp": "19E1", "Ghi chú": "=A1", "Điểm TB": "8,50"}])
    header, row = cells(labelled(marks_model, as_saved_csv(rows), tmp_path / "out.xlsx").read_bytes(), "Sheet1")
    assert (header[4], row[:5]) == ("Dự đoán", [*rows[1], "=1+1"])


def test_a_workbook_with_macros_gives_plain_rows(marks_model, original, tmp_path, caplog):
    result = labelled(marks_model, with_macros(original), tmp_path / "out.xlsx").read_bytes()
    assert (len(cells(result, "Sheet1")), "cannot be copied" in caplog.text) == (5, True)
