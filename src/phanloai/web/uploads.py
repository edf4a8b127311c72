"""Uploaded tables, which stay in memory for a while under a name that nobody can guess."""

import secrets
import threading
import time
from typing import NamedTuple

from phanloai.limits import KEPT_BYTES, KEPT_FILES, KEPT_SECONDS


class Upload(NamedTuple):
    name: str
    data: bytes


class Uploads:
    """When there is no more room, the least recently used one is dropped."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[float, Upload]] = {}
        self._lock = threading.Lock()

    def add(self, upload: Upload) -> str:
        token = secrets.token_urlsafe(16)
        with self._lock:
            self._kept[token] = time.monotonic(), upload
            self._trim()
        return token

    def get(self, token: str) -> Upload | None:
        with self._lock:
            self._trim()
            if token not in self._kept:
                return None
            upload = self._kept.pop(token)[1]
            self._kept[token] = time.monotonic(), upload
            return upload

    def _trim(self) -> None:
        size = sum(len(upload.data) for _, upload in self._kept.values())
        for token, (used, upload) in list(self._kept.items()):
            if size > KEPT_BYTES or len(self._kept) > KEPT_FILES or time.monotonic() - used > KEPT_SECONDS:
                del self._kept[token]
                size -= len(upload.data)
