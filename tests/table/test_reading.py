import io
import random
import unicodedata
import zipfile
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phanloai import table
from phanloai.errors import InputError
from phanloai.table.numbers import numbers, settled
from tests.table.offices import as_workbook

TARGET = "Tốt nghiệp"


def cells(rows, change):
    return [[change(cell) for cell in row] for row in rows]


workbook = partial(as_workbook, strings_to_numbers=True)


SAVED = {
    "semicolons and decimal commas": lambda rows, csv: csv(cells(rows, lambda c: c.replace(".", ",")), delimiter=";"),
    "quoted decimal commas": lambda rows, csv: csv(cells(rows, lambda cell: cell.replace(".", ","))),
    "BOM": lambda rows, csv: csv(rows, "utf-8-sig"),
    "UTF-16 with tabs": lambda rows, csv: csv(rows, "utf-16", delimiter="\t"),
    "old Mac": lambda rows, csv: csv(rows, lineterminator="\r"),
    "title": lambda rows, csv: csv([["Khóa 21, đợt 1"], [], *rows]),
    "title that is the target": lambda rows, csv: csv([[TARGET, *[""] * 5], *rows]),
    "padded notes": lambda rows, csv: csv([["Khoa", "CNTT", *[""] * 4], ["Khóa", "21", *[""] * 4], *rows]),
    "groups above": lambda rows, csv: csv([["Hồ sơ", "", "", "Học tập", "", ""], *rows]),
    "trailing separators": lambda rows, csv: csv([rows[0], *([*row, "", ""] for row in rows[1:])]),
    "empty rows": lambda rows, csv: csv([*rows[:4], [], [""] * 6, [" "], *rows[4:], [], []]),
    "header again": lambda rows, csv: csv([*rows[:9], rows[0], *rows[9:]]),
    "units and a rule": lambda rows, csv: csv([rows[0], ["", "", "", "điểm", "(TC)", ""], *rows[1:], ["-----"]]),
    "wrapped heading": lambda rows, csv: csv([[cell.replace(" ", "\n", 1) for cell in rows[0]], *rows[1:]]),
    "spaces": lambda rows, csv: csv(cells(rows, lambda cell: f" {cell.replace(' ', '  ')}\xa0")),
    "spaces before quotes": lambda rows, csv: "\n".join(", ".join(f'"{c}"' for c in row) for row in rows).encode(),
    "some capitals": lambda rows, csv: csv([*rows[:2], *cells(rows[2:5], str.upper), *rows[5:]]),
    "NFD": lambda rows, csv: csv(cells(rows, lambda cell: unicodedata.normalize("NFD", cell))),
    "columns reversed": lambda rows, csv: csv(row[::-1] for row in rows),
    "constant column": lambda rows, csv: csv([[*rows[0], "Năm"], *([*row, "2021"] for row in rows[1:])]),
    "workbook": lambda rows, csv: workbook(Notes=[["Khóa 21"]], Data=[["Kết quả"], [], *(["", *row] for row in rows)]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it_gives_the_clean_model_and_labels(way, students, as_csv, model):
    saved = table.read(SAVED[way](students, as_csv), [TARGET])
    assert table.train(saved, TARGET).probability_tables() == model.probability_tables()
    assert (model.predict(saved).probabilities() == model.predict(table.read(as_csv(students))).probabilities()).all()


@pytest.mark.parametrize("way", SAVED)
def test_the_header_is_found_before_the_target_is_known(way, students, as_csv):
    read = table.read(SAVED[way](students, as_csv))
    assert (len(read), len({read.find(name) for name in students[0]})) == (20, 6)


@given(
    st.lists(st.lists(st.text('ab,;"\n', max_size=4).map("x{}y".format), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t"),
)
def test_cells_come_back_as_written(as_csv, rows, separator):
    read = table.read(as_csv([["p", "q", "r"], *rows], delimiter=separator), ["p", "q", "r"])
    assert read.head(len(rows)) == rows


def test_stray_quotation_marks_do_not_join_rows():
    assert table.read(b'size,kind\n15" wide,a\n17" wide,b\n').head() == [['15" wide', "a"], ['17" wide', "b"]]


def test_rows_are_numbered_as_in_a_spreadsheet():
    assert table.read(b'Title\n\na,b\n1,"x\ny"\n\n3,z\n', ["a"]).row_numbers.tolist() == [4, 6]
    assert table.read(workbook(S=[[], [], ["a", "b"], [1, 2], [], [3, 4]])).row_numbers.tolist() == [4, 6]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["5,92", "1,234", "7"], [5.92, 1.234, 7]),
        (["1.234.567", "1.234", "980"], [1234567, 1234, 980]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1 234,5", "−3", "(4)", "1e3", "0.125", "5-"], [1234.5, -3, -4, 1000, 0.125, -5]),
        (["85%", "1.500.000 đ", "$7.5", "８"], [0.85, 1500000, 7.5, 8]),
    ],
)
def test_numbers_in_many_spellings(from_columns, column, expected):
    read = from_columns({"x": column, "y": ["a"] * len(column)})
    assert settled(numbers(read, "x"), read, "x").values.tolist() == expected


@pytest.mark.parametrize("others", [["980", "75", "12"], ["9,5", "7,25", "12"]])
def test_a_number_that_reads_two_ways_is_named_until_the_mark_is_given(from_columns, others):
    columns = {"Thu nhập": [*others, "1.234"], "y": list("aabb")}
    with pytest.raises(InputError, match=r"row 5, column 'Thu nhập': '1.234' can be read two ways"):
        table.train(from_columns(columns), "y")
    assert table.train(from_columns(columns, decimal="comma"), "y").columns[0].means[1] == (12 + 1234) / 2
    assert table.train(from_columns(columns, decimal="point"), "y").columns[0].means[1] == (12 + 1.234) / 2


def test_a_long_column_of_three_decimals_is_no_column_of_prices(from_columns):
    measured = from_columns({"x": [f"{1 + step * 0.013:.3f}" for step in range(200)], "y": ["a"] * 200})
    prices = from_columns({"x": [f"{1 + step * 0.5:.3f}" for step in range(200)], "y": ["a"] * 200})
    assert (numbers(measured, "x").two_ways, numbers(prices, "x").two_ways) == (None, 0)


def test_a_workbook_has_exact_numbers_merged_cells_and_named_sheets():
    data = workbook(
        lambda book: book.get_worksheet_by_name("Second").merge_range("B2:B3", "a"),
        First=[["p", "q"], [1, 2]],
        Second=[["x", "y"], [1.234], [7.0]],
    )
    read = table.read(data, sheet="second")
    assert read.head() == table.read(data, ["y"]).head() == [["1.234", "a"], ["7", "a"]]
    assert settled(numbers(read, "x"), read, "x").values.tolist() == [1.234, 7]
    with pytest.raises(InputError, match="Choose from: First, Second"):
        table.read(data, sheet="Third")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "It is empty"),
        (b"a,b\n", "no rows under its header"),
        (b"a,b\n1,x\n2,5,y\n3,z\n", "Row 3: It has 3 cells under 2"),
        (b'a,b\n1,x\n2,"y\n3,z\n', "Row 3: A quotation mark"),
        (b"a,A\n1,2\n", "two columns named"),
        (bytes(range(32)) * 9, "not text"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (workbook(S=[]), "is empty"),
        (workbook(lambda book: book.worksheets()[0].write("XFD1048576", 1), S=[["a", "b"], [1, 2]]), "stray cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_gets_a_message_with_its_name(data, message):
    with pytest.raises(InputError, match=rf"upload\.csv.*{message}"):
        table.read(data, name="upload.csv")


def test_damaged_tables_are_read_or_refused(students, as_csv, model):
    chance, book = random.Random(0), zipfile.ZipFile(io.BytesIO(workbook(S=students)))

    def damaged(data):
        data = bytearray(data)
        for _ in range(chance.randint(1, 6)):
            data[chance.randrange(len(data))] = chance.choice(b'",;\n\r\0.-9eZ<\xff')
        return bytes(data)

    def damaged_workbook():
        file, victim = io.BytesIO(), chance.choice(["sheet1.xml", "sharedStrings.xml", "workbook.xml"])
        with zipfile.ZipFile(file, "w") as archive:
            for name in book.namelist():
                archive.writestr(name, damaged(book.read(name)) if name.endswith(victim) else book.read(name))
        return file.getvalue()

    trained = 0
    for attempt in range(300):
        with suppress(InputError):
            read = table.read(damaged(as_csv(students)) if attempt % 2 else damaged_workbook(), [TARGET])
            assert len(table.train(read, TARGET).predict(read).labels) == len(read)
            trained += 1
    assert 0 < trained < 300
