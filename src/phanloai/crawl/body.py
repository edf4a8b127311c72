"""The body of a response, decompressed up to a size limit, and decoded."""

import re
import sys
import zlib
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import brotli

from phanloai.crawl.failure import Failure, cut_short
from phanloai.limits import COMPRESSED_PARTS, COMPRESSION_LAYERS
from phanloai.sources.decoding import declared_charset, decode

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_GZIP = re.compile(rb"\x1f\x8b")
_ZSTD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")  # a frame, or a skippable frame
_NOT_PADDING = re.compile(rb"[^\0\s]")
_CODINGS = re.compile(r"\b(?:br|deflate|gzip|zstd)\b")
_UNANNOUNCED = ["gzip", "gzip"]
"""Some outlets send gzip without saying so, and some twice over."""
_BLOCK = 4096


class Body(NamedTuple):
    """A `truncated` body passed the limit, as sent or decompressed, and `data` is its start."""

    data: bytes
    truncated: bool = False


class _Output(NamedTuple):
    data: bytes
    ended: bool


def read_body(chunks: Iterable[bytes], content_encoding: str, limit: int) -> Body:
    """Undo each coding, the last applied first. Raises Failure for compressed data that is damaged or cut short."""
    codings = _CODINGS.findall(content_encoding.lower())
    if len(codings) > COMPRESSION_LAYERS:
        raise Failure("too large", f"compressed more than {COMPRESSION_LAYERS} times over")
    data = _read_past(chunks, limit)
    truncated = len(data) > limit
    for coding in [*reversed(codings), *_UNANNOUNCED]:
        try:
            data, ended = _decompress(data, coding, limit) if data else (data, True)
        except (zlib.error, zstd.ZstdError, brotli.error) as error:
            raise cut_short("the compressed data is damaged") from error
        truncated = truncated or len(data) > limit
        if not (ended or truncated):
            raise cut_short("the compressed data has no end")
    return Body(data[:limit], truncated)


def decode_markup(data: bytes, charset: str | None) -> str:
    """The text of a feed, sitemap or page whose server named `charset`. Damaged bytes raise no error."""
    return decode(data, charset, declared_charset(data), "utf-8")


def _read_past(chunks: Iterable[bytes], limit: int) -> bytes:
    """Everything, or as much as shows that there is more than `limit`."""
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > limit:
            break
    return bytes(data)


def _decompress(data: bytes, coding: str, limit: int) -> _Output:
    """Stops once past `limit`. Gzip and zstd are known by their first bytes, whatever the header says."""
    if coding == "br":
        decompressor = brotli.Decompressor()
        return _Output(decompressor.process(data, output_buffer_limit=limit + 1), decompressor.is_finished())
    if _GZIP.match(data):
        return _join_parts(data, partial(zlib.decompressobj, 16 + zlib.MAX_WBITS), _GZIP, limit)
    if _ZSTD.match(data):
        return _join_parts(data, zstd.ZstdDecompressor, _ZSTD, limit)
    if coding == "deflate":
        has_header = data[0] & 0x8F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0  # RFC 1950
        inflater = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
        return _Output(inflater.decompress(data, limit + 1), inflater.eof)
    return _Output(data, True)


def _join_parts(data: bytes, new_decompressor: Callable[[], Any], start: re.Pattern[bytes], limit: int) -> _Output:
    """Every gzip member or zstd frame. Other bytes after the last are ignored, as browsers ignore them.

    The data goes in by blocks, as a decompressor copies all that it was given beyond its part.
    """
    output, position = bytearray(), 0
    for _ in range(COMPRESSED_PARTS):
        decompressor = new_decompressor()
        while not decompressor.eof and len(output) <= limit and (block := data[position : position + _BLOCK]):
            output += decompressor.decompress(block, limit + 1 - len(output))
            position += len(block) - len(decompressor.unused_data)
        position = _after_padding(data, position)
        if not (decompressor.eof and start.match(data, position)):
            return _Output(bytes(output), decompressor.eof)
    raise Failure("too large", f"more than {COMPRESSED_PARTS:,} compressed parts")


def _after_padding(data: bytes, position: int) -> int:
    found = _NOT_PADDING.search(data, position)
    return found.start() if found else len(data)
