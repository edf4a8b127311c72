"""Errors about a table. Their advice names an option at the command line, and a control on a page."""

from enum import Enum

from phanloai.errors import InputError
from phanloai.messages import Message


class Advice(Enum):
    SHEET = Message(
        "Choose one with --sheet.", "Hãy chọn một trang ở ô “Trang tính”.", on_page="Choose one under “Sheet”."
    )
    HEADER = Message(
        "If the header is in another row, give it with --header.",
        "Nếu tiêu đề ở dòng khác, hãy gõ số dòng đó vào ô “Dòng tiêu đề”.",
        on_page="If the header is in another row, type its number under “Header row”.",
    )
    DECIMAL = Message(
        "Say which the decimal mark is, with --decimal point or --decimal comma.",
        "Hãy chọn dấu chấm hoặc dấu phẩy ở ô “Dấu thập phân”.",
        on_page="Choose the point or the comma under “Decimal mark”.",
    )
    CATEGORICAL = Message(
        "Name one with --categorical.",
        "Hãy đổi “Kiểu” của một cột thành “Phân loại”.",
        on_page="Set a column's “Kind” to “Categorical”.",
    )
    NOT_NUMERIC = Message(
        "Drop --numeric.", "Hãy đổi “Kiểu” của cột này về “Tự nhận”.", on_page="Set its “Kind” to “Automatic”."
    )


class TableError(InputError):
    """A Message, and then any of the usual `advice`."""

    def __init__(self, english: str, vietnamese: str, advice: Advice | None = None) -> None:
        message = Message(english, vietnamese)
        super().__init__(message.then(advice.value) if advice else message)
