"""The library's reasons in Vietnamese, by their codes."""

from phanloai.reasons import Reason, ReasonCode
from phanloai.web.language import language, number

VIETNAMESE = {
    ReasonCode.NO_WORDS: "Văn bản không có từ nào.",
    ReasonCode.LEGACY_ENCODING: "Văn bản có vẻ dùng bảng mã TCVN3, VNI hoặc bị lỗi mã. Hãy chuyển sang Unicode.",
    ReasonCode.FOREIGN: "Văn bản có vẻ không phải tiếng Việt.",
    ReasonCode.NO_KNOWN_WORDS: "Mô hình không biết từ nào trong văn bản.",
    ReasonCode.CHOSEN: "theo lựa chọn của bạn",
    ReasonCode.NO_HEADING: "không có tiêu đề",
    ReasonCode.IDENTIFIER_HEADING: "tên hoặc mã định danh, theo tiêu đề cột",
    ReasonCode.DATES: "ngày tháng",
    ReasonCode.SERIAL_NUMBERS: "số thứ tự hoặc mã số của từng dòng",
    ReasonCode.CONSTANT: "giống nhau ở mọi dòng",
    ReasonCode.NUMBERS: "các con số",
    ReasonCode.CATEGORIES: "{values} giá trị",
    ReasonCode.TOO_MANY_VALUES: "hơn {values} giá trị khác nhau, giống tên hoặc mã định danh",
    ReasonCode.RARELY_REPEATS: "{values} giá trị khác nhau trong {rows} dòng, giống tên hoặc mã định danh",
    ReasonCode.EMPTY: "trống",
    ReasonCode.UNSEEN: "chưa gặp khi học",
    ReasonCode.NOT_A_NUMBER: "không phải số",
    ReasonCode.NO_LABEL: "không có nhãn",
}


def translated(reason: str) -> str:
    """A reason in the reader's language. A message that has no code stays in English."""
    if language() != "vi" or not isinstance(reason, Reason):
        return reason
    return VIETNAMESE[reason.code].format(**{name: number(figure) for name, figure in reason.figures.items()})
