import pytest

from phanloai import table
from phanloai.errors import InputError, SettingsError

MARKS = [5.5, 7, 8.25, 6, 9, 4.5, 7.5, 6.75]
NUMBERS = [21010412, 21020118, 22010437, 21030071, 20010458, 21020135, 22030096, 21010473]


@pytest.mark.parametrize(
    ("heading", "cells", "kind"),
    [
        ("Điểm", MARKS, "numeric"),
        ("Điểm", [*MARKS[:7], "vắng"], "numeric"),
        ("Tín chỉ nợ", [0, 3, 14, 4, 9, 2, 11, 6], "numeric"),
        ("Lương", [7500000, 8200000, 9100000, 7800000, 8800000, 7600000, 9300000, 8000000], "numeric"),
        ("Ma sát", MARKS, "numeric"),
        ("Học lực", ["Giỏi", "Khá", "khá", "Yếu"] * 2, "categorical"),
        ("Nội trú", [0, 1] * 4, "categorical"),
        ("Số con", [0, 1, 2, "3+"] * 2, "categorical"),
        ("Mã ngành", [7480201, 7340101, 7220201, 7480201] * 2, "categorical"),
        ("Ho", ["Có", "Không"] * 4, "categorical"),
        ("MãSV", [4, 4, 9, 9, 31, 31, 2, 2], "ignored"),
        ("Họ và tên", list("ABCDABCD"), "ignored"),
        ("student_id", [4, 8, 15, 16, 23, 42, 7, 1], "ignored"),
        ("x", NUMBERS, "ignored"),
        ("x", [f"{number:,}" for number in NUMBERS], "ignored"),
        ("x", [f"B21DC{number}" for number in range(8)], "ignored"),
        ("x", range(1, 9), "ignored"),
        ("x", ["0012", "0450", "0077", "1203", "0918", "0034", "0561", "0002"], "ignored"),
        ("x", ["01/02/2003", "2003-11-30"] * 4, "ignored"),
        ("x", [2.5] * 8, "ignored"),
        ("x", [""] * 8, "ignored"),
        ("", MARKS, "ignored"),
    ],
)
def test_inferred_kind(from_columns, heading, cells, kind):
    read = from_columns({"y": list("ab") * 4, "z": list("ppqq") * 2, heading: cells})
    assert table.infer_kinds(read, "y")[1].kind == kind


def test_overrides(students, as_csv):
    read = table.read(as_csv(students))
    model = table.train(read, "tốt nghiệp", {"tín chỉ nợ": "categorical", "Hệ đào tạo": "ignored", "mssv": "numeric"})
    assert {column.name: column.kind for column in model.columns} == {
        "MSSV": "numeric",
        "Tín chỉ nợ": "categorical",
        "Đi làm thêm": "categorical",
        "Điểm trung bình": "numeric",
    }
    with pytest.raises(SettingsError, match="Choose from"):
        table.train(read, "Tốt nghiệp", {"MSSV": "text"})
    with pytest.raises(InputError, match="row 2, column 'Hệ đào tạo'"):
        table.train(read, "Tốt nghiệp", {"Hệ đào tạo": "numeric"})
    with pytest.raises(InputError, match="too many for labels"):
        table.train(read, "MSSV")
