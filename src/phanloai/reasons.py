"""Why a text has no topic, a column its kind, or a cell was left out."""

from enum import Enum
from typing import Any, Self


class ReasonCode(Enum):
    """Each value is the wording in English and in Vietnamese."""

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
    DATES = "dates", "ngày tháng"
    SERIAL_NUMBERS = "serial numbers, which identify rows", "số thứ tự hoặc mã số của từng dòng"
    CONSTANT = "the same in every row", "giống nhau ở mọi dòng"
    NUMBERS = "numbers", "các con số"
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


class Reason(str):
    """The English wording, as records hold it. It keeps its `code` and `figures`."""

    code: ReasonCode
    figures: dict[str, int]

    def __new__(cls, code: ReasonCode, **figures: int) -> Self:
        reason = super().__new__(cls, code.value[0].format(**figures))
        reason.code, reason.figures = code, figures
        return reason

    @property
    def vietnamese(self) -> str:
        return self.code.value[1].format(
            **{name: f"{figure:,}".replace(",", ".") for name, figure in self.figures.items()}
        )

    def __getnewargs_ex__(self) -> tuple[tuple[ReasonCode], dict[str, Any]]:
        return (self.code,), self.figures
