"""File and folder names made from users' text."""

import re
import unicodedata

NAME_BYTES = 160
"""Leaves room for a suffix within 255 bytes, also where the file system decomposes Vietnamese letters."""

_FORBIDDEN = re.compile('[\0-\x1f\x7f-\x9f<>:"/\\\\|?*\u2028-\u202e\u2066-\u2069\ud800-\udfff]+')
_WINDOWS_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def safe_name(text: str, fallback: str = "untitled") -> str:
    """One visible file or folder name that Linux, macOS and Windows all accept. Different texts may share a name."""
    name = unicodedata.normalize("NFC", _FORBIDDEN.sub("-", text)).lstrip(" .-")
    name = name.encode()[:NAME_BYTES].decode(errors="ignore").rstrip(" .-")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name or fallback
