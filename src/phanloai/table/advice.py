"""Errors about a table. Their advice names an option at the command line, and a control on a page."""

from enum import Enum
from typing import Self

from phanloai.errors import InputError


class Advice(Enum):
    """Each value is the wording for the command, for the English page and for the Vietnamese page."""

    SHEET = "Choose one with --sheet.", "Choose one under “Sheet”.", "Hãy chọn một trang ở ô “Trang tính”."
    HEADER = (
        "If the header is in another row, give it with --header.",
        "If the header is in another row, type its number under “Header row”.",
        "Nếu tiêu đề ở dòng khác, hãy gõ số dòng đó vào ô “Dòng tiêu đề”.",
    )
    DECIMAL = (
        "Say which the decimal mark is, with --decimal point or --decimal comma.",
        "Choose the point or the comma under “Decimal mark”.",
        "Hãy chọn dấu chấm hoặc dấu phẩy ở ô “Dấu thập phân”.",
    )
    CATEGORICAL = (
        "Name one with --categorical.",
        "Set a column's “Kind” to “Categorical”.",
        "Hãy đổi “Kiểu” của một cột thành “Phân loại”.",
    )
    NOT_NUMERIC = "Drop --numeric.", "Set its “Kind” to “Automatic”.", "Hãy đổi “Kiểu” của cột này về “Tự nhận”."


class TableError(InputError):
    """`str()` gives the message for the command; `on_page` and `vietnamese` give those for the pages."""

    def __init__(self, english: str, vietnamese: str = "", advice: Advice | None = None) -> None:
        for_command, for_page, for_vietnamese_page = (f" {one}" for one in advice.value) if advice else ("", "", "")
        super().__init__(english + for_command, vietnamese=vietnamese + for_vietnamese_page)
        self.on_page = english + for_page

    @classmethod
    def after(cls, english: str, vietnamese: str, cause: InputError) -> Self:
        """`cause`, with a sentence before it."""
        error = cls(f"{english} {cause}", f"{vietnamese} {cause.vietnamese or cause}")
        if isinstance(cause, TableError):
            error.on_page = f"{english} {cause.on_page}"
        return error
