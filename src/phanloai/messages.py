"""A message that is worded before its reader's language is known. Where that is known, use `Wording.say`."""

import errno
from typing import Any, Self

_SYSTEM_CAUSES = {
    errno.ENOENT: "không có tệp hay thư mục này",
    errno.EACCES: "không có quyền truy cập",
    errno.EPERM: "không có quyền truy cập",
    errno.ENOSPC: "đĩa đã đầy",
    errno.EDQUOT: "đã dùng hết dung lượng được cấp",
    errno.EROFS: "đĩa chỉ cho phép đọc",
    errno.EIO: "lỗi đọc ghi đĩa",
}


class Message(str):
    """The string is the English that the command shows. A page shows `vietnamese`, or the English `on_page`.

    Give `on_page` where the English names an option or a command, and the page has a control instead.
    """

    vietnamese: str
    on_page: str

    def __new__(cls, english: str, vietnamese: str, on_page: str | None = None) -> Self:
        message = super().__new__(cls, english)
        message.vietnamese, message.on_page = vietnamese, on_page or english
        return message

    def then(self, other: "Message") -> "Message":
        """This sentence, and another after it."""
        return Message(f"{self} {other}", f"{self.vietnamese} {other.vietnamese}", f"{self.on_page} {other.on_page}")

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (str(self), self.vietnamese, self.on_page), {}


def cause_in_vietnamese(error: OSError) -> str:
    """In place of `error.strerror`."""
    return _SYSTEM_CAUSES.get(error.errno or 0) or f"lỗi hệ thống {errno.errorcode.get(error.errno or 0, '')}".strip()
