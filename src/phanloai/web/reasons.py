"""The library's short reasons, in Vietnamese."""

import re

from phanloai.web.language import language

_VIETNAMESE = {
    "The text has no words.": "Văn bản không có từ nào.",
    "The text does not look like Vietnamese.": "Văn bản có vẻ không phải tiếng Việt.",
    "The model knows none of the text's words.": "Mô hình không biết từ nào trong văn bản.",
    "The text looks like TCVN3, VNI or wrongly decoded bytes. Convert it to Unicode.": (
        "Văn bản có vẻ dùng bảng mã TCVN3, VNI hoặc bị lỗi mã. Hãy chuyển sang Unicode."
    ),
    "as you chose": "theo lựa chọn của bạn",
    "it has no heading": "không có tiêu đề",
    "a name or identifier, by its heading": "tên hoặc mã định danh, theo tiêu đề cột",
    "dates": "ngày tháng",
    "serial numbers, which identify rows": "số thứ tự hoặc mã số của từng dòng",
    "the same in every row": "giống nhau ở mọi dòng",
    "like names or identifiers": "giống tên hoặc mã định danh",
    "different values in": "giá trị khác nhau trong",
    "different values": "giá trị khác nhau",
    "never seen in training": "chưa gặp khi học",
    "not a number": "không phải số",
    "no label": "không có nhãn",
    "numbers": "các con số",
    "values": "giá trị",
    "empty": "trống",
    "rows": "dòng",
    "over": "hơn",
}
_PHRASES = re.compile("|".join(map(re.escape, _VIETNAMESE)))


def translated(reason: str) -> str:
    """Why a text has no topic, a column its kind, or a cell was left out. Any other message stays whole, in English."""
    if language() != "vi" or re.search("[a-z]", _PHRASES.sub("", reason)):
        return reason
    return _PHRASES.sub(lambda match: _VIETNAMESE[match[0]], re.sub(r"(?<=\d),(?=\d)", ".", reason))
