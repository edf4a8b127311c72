"""Model-written tables, laid out as offices lay them out. They describe nobody."""

import csv
import io
import random
import zipfile

import xlsxwriter

TARGET = "Kết quả"
LETTERHEAD = [["TRƯỜNG ĐẠI HỌC X", "", "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM"], ["Phòng Đào tạo", "", "Độc lập - Tự do"]]
NAMES = ["Cộng", "Tổng Văn", "Khoa Thị", "Trang Văn", "Lê An", "Tống Bình", "Trần Chi"]


def students(count=40, seed=0):
    chance, records = random.Random(seed), []
    for number in range(1, count + 1):
        is_good = number % 3 > 0
        records.append(
            {
                "STT": number,
                "Mã SV": f"{120000 + 7 * number:08}",
                "Họ và tên": f"{chance.choice(NAMES)} {chr(65 + number % 26)}{'n' * (number // 26)}",
                "Xếp loại": chance.choice(["Khá", "Trung bình"] if is_good else ["Trung bình", "Yếu"]),
                "Điểm TB": round(chance.gauss(7.5 if is_good else 6, 0.6), 2),
                "Tín chỉ nợ": chance.randint(0, 6) if is_good else chance.randint(4, 17),
                "Hệ": chance.choice(["Chính quy", "Từ xa"]),
                TARGET: "Đúng hạn" if is_good else "Trễ hạn",
            }
        )
    return records


def as_rows(records, columns=None):
    columns = columns or list(records[0])
    return [columns, *([record.get(name, "") for name in columns] for record in records)]


def as_workbook(finish=None, *, strings_to_numbers=False, **sheets):
    """`finish` is given the workbook before it is closed."""
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_numbers": strings_to_numbers}
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if finish:
            finish(book)
    return file.getvalue()


def with_macros(workbook):
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"spreadsheetml.sheet.main", b"sheet.macroEnabled.main"))
    return file.getvalue()


def as_saved_csv(rows, separator=","):
    """As Excel saves a sheet: every row is as wide as the widest."""
    width, text = max(map(len, rows)), io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*row, *[""] * (width - len(row))] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def dressed(records, columns, chance):
    """The rows of a sheet with some of an office's habits, the header's row, the records' rows and the other rows."""
    header, *body = as_rows(records, columns)
    width, some = len(columns), lambda *rows: [row for row in rows if chance.random() < 0.5]
    info = ["Khoa:", "CNTT", "Lớp:", chance.choice(["K19A", 2019])][: width + 1]
    top = [*LETTERHEAD[: chance.choice([0, 2])], *some([], ["DANH SÁCH SINH VIÊN"], info, ["Năm học: 2023-2024"], [])]
    mark = chance.choice(["({})", "{}", "-{}"])
    numbering = some([mark.format(number) for number in range(1, width + 1)])

    def total(word):
        figures = {"Điểm TB": 61.5, "Tín chỉ nợ": 80, TARGET: chance.choice(["", 9])}
        return [word, *(figures.get(name, "") for name in columns[1:])]

    rows = [(row, False) for row in numbering]
    has_groups, has_subtotals, has_pages = (chance.random() < 0.4 for _ in range(3))
    for place, row in enumerate(body):
        if has_groups and place % 10 == 0:
            rows.append(
                (chance.choice([[f"Lớp K{place}A"], ["I", "Khoa Kinh tế"], ["", f"Ngành Luật {place}"]]), False)
            )
        rows.append((row, True))
        if has_subtotals and place % 10 == 9:
            rows.append((total(chance.choice(["Cộng", "Tổng lớp", "Cộng nhóm 2"])), False))
        if has_pages and place == 14:
            rows += [(row, False) for row in (header, *numbering)]
    right = [""] * (width - 2)
    footer = some(
        total(chance.choice(["Tổng cộng", "TỔNG SỐ:", "Total"])),
        [],
        ["Danh sách có 40 sinh viên"],
        ["Ghi chú: điểm tính theo thang 10"],
        [*right, "", "Hà Nội, ngày 15 tháng 9 năm 2024"],
    )
    if chance.random() < 0.5:
        footer += [["NGƯỜI LẬP BIỂU", *right, "TRƯỞNG PHÒNG"], ["(Ký, họ tên)", *right, "(Ký, họ tên)"], [], []]
        footer.append(["Vũ Thị Hoa", *right, "Đỗ Văn Nam"])
    rows += [(row, False) for row in footer]
    numbered = list(enumerate(rows, len(top) + 2))
    real, other = ([number for number, (row, is_real) in numbered if row and is_real == kind] for kind in (True, False))
    return [*top, header, *(row for row, _ in rows)], len(top) + 1, real, other
