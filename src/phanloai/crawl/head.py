"""The status line and headers of a response. Browsers accept sloppy ones, which httpcore's parser would refuse."""

import re
from collections.abc import Callable, Iterator

from phanloai.crawl.failure import Failure
from phanloai.limits import HEADER_BYTES

_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"HTTP/(?P<version>\d(?:\.\d)?)[ \t]+(?P<code>\d{3})\b", re.IGNORECASE)
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"([-!#$%&'*+.^_`|~\w]+)[ \t]*:(.*)")
_CONTROL = re.compile(rb"[\x00-\x1f]")
_LENGTH = re.compile(rb"[0-9]{1,18}(?: *, *[0-9]{1,18})*")
_BEFORE_STATUS = b"\xef\xbb\xbf\0\t\n\r "


def read_head(read: Callable[[], bytes]) -> bytes:
    """The final response's head in standard form, and what was read after it. What is not HTTP comes back as it is."""
    data, received = b"", 0
    while chunk := read():
        searched, received = max(0, len(data) - 2), received + len(chunk)
        data = (data + chunk).lstrip(_BEFORE_STATUS)
        while end := _END.search(data, searched):
            status = _STATUS.match(data)
            if not status:
                return data
            if not status["code"].startswith(b"1"):
                return _standard_head(status, data[: end.start()]) + data[end.end() :]
            data, searched = data[end.end() :].lstrip(_BEFORE_STATUS), 0
        if received > HEADER_BYTES:
            raise Failure("too large", f"more than {HEADER_BYTES // 1024} kB of headers")
    return data


def _standard_head(status: re.Match[bytes], head: bytes) -> bytes:
    """`Content-Length` and `Transfer-Encoding` are kept only where a browser would obey them."""
    fields = list(_fields(head.partition(b"\n")[2]))
    lines = [b"%s: %s" % field for field in fields if field[0] not in (b"content-length", b"transfer-encoding")]
    if any(name == b"transfer-encoding" and b"chunked" in value.lower() for name, value in fields):
        lines.append(b"transfer-encoding: chunked")
    else:
        lengths = (value for name, value in fields if name == b"content-length")
        lines += [b"content-length: " + length for length in lengths if _LENGTH.fullmatch(length)]
    version = b"1.0" if status["version"] < b"1.1" else b"1.1"
    reason = _CONTROL.sub(b" ", head.partition(b"\n")[0][status.end() :]).strip()
    return b"\r\n".join([b"HTTP/%s %s %s" % (version, status["code"], reason), *lines, b"", b""])


def _fields(lines: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each name in lower case, with its value. A line that is not a header is skipped."""
    for line in _FOLD.sub(b" ", lines).split(b"\n"):
        if field := _FIELD.match(line.lstrip()):
            yield field[1].lower(), _CONTROL.sub(b" ", field[2]).strip()
