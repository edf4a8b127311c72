"""Workbooks as offices lay them out, and the same saved as CSV."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phanloai import table
from phanloai.errors import InputError, SettingsError
from phanloai.table.ranges import range_of_curves
from tests.table.offices import LETTERHEAD, TARGET, as_rows, as_saved_csv, as_workbook, dressed, students

HEADER, *BODY = as_rows(students(12))
SUMMARY = [[1, "K19A", 40, 22, 18, 7, "Luật", "Tốt"], [2, "K19B", 35, 20, 15, 9, "Dược", "Kém"]]
SHAPES = [
    *(HEADER[first:] for first in range(4)),
    HEADER[:-1],
    ["Mã SV", "Điểm TB", TARGET],
    ["Họ và tên", "Điểm TB", TARGET],
    ["Xếp loại", "Hệ", TARGET],
    ["Điểm TB", "Tín chỉ nợ", TARGET],
]
saved_both_ways = pytest.mark.parametrize("save", [as_saved_csv, lambda rows: as_workbook(S=rows)], ids=["csv", "xlsx"])


def left_out(read):
    return {found.reason.code.name: found.rows for found in read.left_out}


@saved_both_ways
@pytest.mark.parametrize("columns", SHAPES, ids=str)
def test_every_record_is_read_and_every_other_row_reported(columns, save):
    for seed in range(8):
        chance = random.Random(f"{seed}{columns}")
        records = students(chance.choice([5, 12, 40]), seed)
        for record in chance.sample(records, len(records) // 5):
            record[chance.choice(HEADER[3:])] = ""
        rows, header, real, other = dressed(records, columns, chance)
        read = table.read(save(rows), columns[-1:] * (seed % 2))
        assert (read.columns, read.header_row, read.row_numbers.tolist()) == (columns, header, real)
        assert sorted(row for found in read.left_out for row in found.rows) == other


@saved_both_ways
@pytest.mark.parametrize(
    ("top", "middle"),
    [
        (
            [["Học kỳ 1", "", "Kỳ 2", ""], ["Loại", "Điểm", "Điểm", "Hệ"]],
            "Học kỳ 1 Loại|Học kỳ 1 Điểm|Kỳ 2 Điểm|Kỳ 2 Hệ",
        ),
        ([["Loại", "Học kỳ", "", "Hệ"], ["", 1, 2, ""]], "Loại|Học kỳ 1|Học kỳ 2|Hệ"),
        ([["Loại", "HK1", "HK2", "Hệ"], ["", "Điểm", "Điểm", ""]], "Loại|HK1 Điểm|HK2 Điểm|Hệ"),
        ([["Xếp", "Điểm", "Tín chỉ", "Hệ"], ["loại", "TB", "nợ", ""]], "Xếp loại|Điểm TB|Tín chỉ nợ|Hệ"),
        ([["Năm", "", "", "Hệ"], ["I", "", "II", ""], ["Loại", "Đ", "Đ", ""]], "Năm I Loại|Năm I Đ|Năm II Đ|Hệ"),
        ([["Loại", 2023, 2024, "Hệ"]], "Loại|2023|2024|Hệ"),
    ],
)
def test_a_heading_of_several_rows_is_one_name(top, middle, save):
    first, *rest = top
    header = [[*HEADER[:3], *first, TARGET], *(["", "", "", *row, ""] for row in rest)]
    read = table.read(save([*LETTERHEAD, [], *header, *BODY[:6], *header, *BODY[6:]]))
    assert "|".join(read.columns[3:7]) == middle
    assert (len(read), list(left_out(read))) == (12, ["HEADER_AGAIN"])


def test_a_model_of_the_lower_headings_labels_a_tiered_table():
    model = table.train(table.read(as_saved_csv([HEADER, *BODY])), TARGET)
    tiers = [[*HEADER[:4], "Năm 1", "", *HEADER[6:]], [*[""] * 4, *HEADER[4:6]]]
    tiered = table.read(as_saved_csv([*tiers, *BODY]))
    assert tiered.columns[4] == "Năm 1 Điểm TB"
    assert (model.predict(tiered).probabilities() == model.predict(students(12)).probabilities()).all()


@saved_both_ways
@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ([[], ["", "", TARGET, "Số SV"], ["", "", "Đúng hạn", 8, 0.66]], {"FOOTER": [15, 16]}),
        ([["", "", "Trung bình", "", 6.5, 4], ["", "", "", "", 80, 40]], {"TOTAL": [14, 15]}),
        ([[13], [14]], {"ONLY_NUMBERED": [14, 15]}),
        ([[*[""] * 7, "Lê Văn A"]], {"FOOTER": [14]}),
        ([[], ["", "", "Lê Mới", "Khá", 7.1, 2, "Từ xa"], [14, "00123456", "Cộng"]], {}),
        ([["", "chưa có", "Lê Mới", "", 6.1]], {}),
        ([["", "", "Cả hai cơ sở", "", 80, 40]], {"TOTAL": [14]}),
        ([[], ["STT", "Lớp", "Sĩ số", "Nữ", "Nam", "Nợ", "Khoa", "Loại"], *SUMMARY], {"OTHER_TABLE": [15, 16, 17]}),
        (
            [["THỐNG KÊ"], ["TT", "Lớp", "Sĩ số", 2023, "Nam", "Nợ"], [1, "K1", 5, 6, 7, 8], [], BODY[0]],
            {"GROUP_HEADING": [14], "OTHER_TABLE": [15, 16]},
        ),
    ],
)
def test_what_follows_the_records(more, expected, save):
    assert left_out(table.read(save([HEADER, *BODY, *more]))) == expected


def test_without_serial_numbers_a_name_or_a_lone_grade_is_no_total():
    people = as_rows(students(), HEADER[2:])
    more = [["Cộng", "", 6.5, 3, "", "Đúng hạn"], ["Tổng", "", 7.5, 2], ["Cộng", "", 280, 190]]
    assert left_out(table.read(as_saved_csv(people + more))) == {"TOTAL": [44]}
    assert len(table.read("Trời,Ẩm,Gió\nNắng,Cao,Yếu\nMưa,Thấp,Yếu\nMưa,Cao,To\n,Trung bình,\n".encode())) == 4


def test_records_under_a_group_heading_of_several_cells_are_no_other_table():
    header, *people = as_rows(students(), HEADER[2:])
    group = ["Buổi chiều", "Cô Lan", "Phòng B", "Tầng hai", "Cơ sở mới"]
    read = table.read(as_saved_csv([header, *people[:20], [], group, *people[20:]]))
    assert set(range(24, 44)) <= set(read.row_numbers.tolist())
    words = [["Khá", "", "Đỗ"], *[["Khá", "Từ xa", "Đỗ"], ["Yếu", "Chính quy", "Trượt"]] * 4]
    assert len(table.read(as_saved_csv([["Loại", "Hệ", "KQ"], ["(1)", "(2)", "(3)"], ["I", "Khoa Luật"], *words]))) == 9


def test_a_table_of_small_numbers_keeps_a_first_row_that_counts():
    assert len(table.read(b"a,b,c\n1,2,3\n2,2,1\n3,1,1\n")) == 3


@saved_both_ways
def test_the_user_chooses_the_header_and_the_rows(save):
    data = save([[], HEADER, list("pqrstuvw"), *BODY, ["Tổng cộng", "", "", "", 80]])
    read = table.read(data, header=3, rows="5 - 8, 14-", keep="16")
    assert (read.columns[0], read.row_numbers.tolist()) == ("p", [5, 6, 7, 8, 14, 15, 16])
    assert left_out(read) == {"NOT_CHOSEN": [4, 9, 10, 11, 12, 13]}
    assert table.read(data, header="2-3").columns[0] == "STT p"
    for choice in ({"rows": "8-5"}, {"keep": "tám"}, {"header": 0}, {"header": 999}):
        with pytest.raises(SettingsError):
            table.read(data, **choice)
    for choice, message in (({"header": 1}, "Row 1 is empty"), ({"rows": "90"}, "among those that you chose")):
        with pytest.raises(InputError, match=message):
            table.read(data, **choice)


def test_the_sheet_that_fits_is_read_and_several_are_a_choice():
    past, summary = as_rows(students()), [[TARGET, "Số SV"], ["Đúng hạn", 27], ["Trễ hạn", 13]]
    new = as_rows([record | {TARGET: ""} for record in students(8)])
    data = as_workbook(lambda book: book.get_worksheet_by_name("Cũ").hide(), Tóm=summary, Cũ=past, Mới=new, K19=past)
    read = table.read(data, [TARGET])
    assert (read.sheet, [tab.name for tab in read.sheets if tab.is_hidden]) == ("K19", ["Cũ"])
    with pytest.raises(InputError, match="would fit: Mới, K19"):
        table.read(data, ["Hệ", "Điểm TB"])
    assert len(table.read(data, sheet="Cũ")) == 40


def ticked(marks, no=""):
    return [
        record | {"Cảnh báo": no if record[TARGET] == "Đúng hạn" else marks[place % len(marks)]}
        for place, record in enumerate(students())
    ]


@pytest.mark.parametrize(("marks", "no"), [("x", ""), ("xX✓✔", ""), ("v", "-")])
def test_ticks_are_yes_and_no(marks, no, tmp_path):
    read = table.read(as_saved_csv(as_rows(ticked(marks, no), ["Mã SV", "Cảnh báo", TARGET])))
    assert table.train(read, "Cảnh báo").probability_tables()["rows"] == {"Có": 13, "Không": 27}
    table.train(read, TARGET).save(tmp_path / "model")
    model = table.load(tmp_path / "model")
    for cell, label in {"": "Đúng hạn", "không": "Đúng hạn", "✓": "Trễ hạn", "Có": "Trễ hạn"}.items():
        predictions = model.predict([{"Cảnh báo": cell}])
        assert (predictions.labels, predictions.gaps) == ([label], [])
    assert model.predict([{"Cảnh báo": "n/a"}]).probabilities()[0] == pytest.approx(model.priors)


def test_two_marks_without_blanks_are_two_answers():
    assert table.train(table.from_records(ticked("x", no="✓")), "Cảnh báo").labels == ["x", "✓"]


def test_two_marks_with_few_blanks_are_two_answers():
    assert table.train(table.from_records(ticked(["x"] * 5 + [""], no="v")), "Cảnh báo").labels == ["v", "x"]


def test_a_ticked_column_named_like_a_surname_is_learnt():
    records = [{"Ho": record["Cảnh báo"], TARGET: record[TARGET]} for record in ticked("x")]
    assert table.train(table.from_records(records), TARGET).column_names == ["Ho"]


def test_groups_numbered_from_one_can_be_the_likely_target():
    records = [{"Điểm": record["Điểm TB"], "Nhóm": record["STT"] % 3 + 1} for record in students()]
    assert table.likely_target(table.from_records(records)) == "Nhóm"


def attendance(*spellings):
    shares = [(95 - step % 9, "đỗ") if step % 2 else (60 + step % 13, "trượt") for step in range(40)]
    rows = [{"Chuyên cần": spellings[n % len(spellings)](share), "y": label} for n, (share, label) in enumerate(shares)]
    return table.train(table.from_records(rows), "y")


WHOLE, SIGNED, FRACTION = str, "{}%".format, "0,{}".format


@pytest.mark.parametrize(
    ("learnt", "expected"),
    [
        ([FRACTION], [None, "đỗ", "đỗ"]),
        ([SIGNED], [None, "đỗ", "đỗ"]),
        ([WHOLE], ["đỗ", "đỗ", None]),
        ([WHOLE, SIGNED, FRACTION], ["đỗ"] * 3),
        ([WHOLE, FRACTION, FRACTION], ["đỗ"] * 3),
    ],
)
def test_a_percentage_gets_the_right_label_or_none(learnt, expected, tmp_path):
    attendance(*learnt).save(tmp_path / "model")
    cases = [{"Chuyên cần": cell} for cell in ("95", "95%", "0,95")]
    assert table.load(tmp_path / "model").predict(cases).labels == expected


def test_a_number_far_outside_the_training_range_is_named_and_gets_no_label():
    model = table.train(table.from_records(students()), TARGET)
    predictions = model.predict([students()[0] | {"Điểm TB": mark} for mark in (10, 4, 75, 1.5)])
    assert [label is None for label in predictions.labels] == [False, False, True, True]
    assert np.isnan(predictions.probabilities()[2:]).all()
    assert "rows 3, 4: 'Điểm TB' is far outside the training range ('75', '1.5')" in str(predictions.gaps[0])
    out_of_four = [record | {"Điểm TB": min(4, record["Điểm TB"] / 2)} for record in students()]
    assert set(model.predict(out_of_four).labels) == {None}
    assert None not in model.predict(out_of_four, extrapolate=True).labels


@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=30))
def test_the_range_of_an_old_model_holds_every_training_value(numbers):
    values = np.array(numbers)
    seen = range_of_curves(np.array([values.mean(), 0]), np.array([values.var() + 1e-9, 1]), np.array([len(values), 1]))
    assert not seen.far_outside(values).any()
    assert seen.far_outside(np.array([1e9])).all()


def test_the_likely_target_and_advice_against_numbers():
    read = table.from_records([record | {"Ghi chú": "ab"[record["STT"] % 2]} for record in students()])
    assert table.likely_target(read) == TARGET
    assert table.likely_target(table.read(as_saved_csv(as_rows(students(), HEADER[::-1])))) == TARGET
    assert table.target_warning(read, TARGET) is None
    assert "different numbers" in table.target_warning(read, "Tín chỉ nợ")
