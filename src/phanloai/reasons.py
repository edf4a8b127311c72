"""Why a text has no topic, a column its kind, or a cell was left out."""

from enum import Enum
from typing import Any, Self

from phanloai.messages import Message


class ReasonCode(Enum):
    """Each value is the English and the Vietnamese of a Message."""

    NO_WORDS = "The text has no words.", "Văn bản không có từ nào."
    LEGACY_ENCODING = (
        "The text looks like TCVN3, VNI or wrongly decoded bytes. Convert it to Unicode.",
        "Văn bản có vẻ dùng bảng mã TCVN3, VNI hoặc bị lỗi mã. Hãy chuyển sang Unicode.",
    )
    FOREIGN = "The text does not look like Vietnamese.", "Văn bản có vẻ không phải tiếng Việt."
    NO_KNOWN_WORDS = "The model knows none of the text's words.", "Mô hình không biết từ nào trong văn bản."
    UNLABELLED = "The text has no label.", "Văn bản không có nhãn."

    CHOSEN = "as you chose", "theo lựa chọn của bạn"
    NO_HEADING = "it has no heading", "không có tiêu đề"
    IDENTIFIER_HEADING = "a name or identifier, by its heading", "tên hoặc mã định danh, theo tiêu đề cột"
    EARLIER_ANSWER = "added by an earlier prediction", "do một lần dự đoán trước thêm vào"
    DATES = "dates", "ngày tháng"
    SERIAL_NUMBERS = "serial numbers, which identify rows", "số thứ tự hoặc mã số của từng dòng"
    CONSTANT = "the same in every row", "giống nhau ở mọi dòng"
    NUMBERS = "numbers", "các con số"
    PERCENTAGES = "percentages; 95, 95% and 0.95 are read alike", "phần trăm; 95, 95% và 0,95 được hiểu như nhau"
    TICKS = "ticks; an empty cell means no", "ô đánh dấu; ô trống nghĩa là không"
    CATEGORIES = "{values:,} values", "{values} giá trị"
    TOO_MANY_VALUES = (
        "over {values:,} different values, like names or identifiers",
        "hơn {values} giá trị khác nhau, giống tên hoặc mã định danh",
    )
    RARELY_REPEATS = (
        "{values:,} different values in {rows:,} rows, like names or identifiers",
        "{values} giá trị khác nhau trong {rows} dòng, giống tên hoặc mã định danh",
    )

    EMPTY = "empty", "trống"
    UNSEEN = "never seen in training", "chưa gặp khi học"
    NOT_A_NUMBER = "not a number", "không phải số"
    NO_LABEL = "no label", "không có nhãn"
    FAR_OUTSIDE = "far outside the training range", "nằm quá xa khoảng giá trị đã học"
    ALL_ZERO = (
        "every product is zero, which smoothing prevents",
        "mọi tích đều bằng không; làm trơn sẽ tránh được điều này",
    )
    NUMERIC_TARGET = (
        "The target holds {values:,} different numbers, and each is learnt as a label of its own."
        " Choose a column of a few groups, such as pass and fail, or add one to the table.",
        "Cột cần dự đoán chứa {values} con số khác nhau, và mỗi số bị coi là một nhãn riêng."
        " Hãy chọn một cột chỉ có vài nhóm, như đạt và không đạt, hoặc thêm một cột như thế vào bảng.",
    )

    HEADER_AGAIN = "the header again", "dòng tiêu đề lặp lại"
    COLUMN_NUMBERS = "the columns' numbers", "dòng đánh số cột"
    UNITS = "the columns' units", "dòng ghi đơn vị"
    ONLY_NUMBERED = "nothing but a serial number", "chỉ có số thứ tự"
    TOTAL = "a total", "dòng tổng cộng"
    GROUP_HEADING = "a heading or note between the rows", "tên nhóm hoặc ghi chú xen giữa bảng"
    FOOTER = "a note, date or signature under the table", "ghi chú, ngày tháng hoặc chữ ký dưới bảng"
    OTHER_TABLE = "another table, with other headings", "một bảng khác, có tiêu đề khác"
    NOT_CHOSEN = "not among the rows that you chose", "không thuộc các dòng bạn đã chọn"


class Reason(Message):
    """It keeps its `code` and `figures`."""

    code: ReasonCode
    figures: dict[str, int]

    def __new__(cls, code: ReasonCode, **figures: int) -> Self:
        english, vietnamese = code.value
        dotted = {name: f"{figure:,}".replace(",", ".") for name, figure in figures.items()}
        reason = super().__new__(cls, english.format(**figures), vietnamese.format(**dotted))
        reason.code, reason.figures = code, figures
        return reason

    def __getnewargs_ex__(self) -> tuple[tuple[ReasonCode], dict[str, Any]]:
        return (self.code,), self.figures
