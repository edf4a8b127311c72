"""Adding feeds to a feed list. What the file holds already stays as it is, byte for byte."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import quoteattr

from phanloai.atomic import replacing
from phanloai.crawl.config import is_opml, parse_feed_list
from phanloai.crawl.discovery import FoundFeed
from phanloai.errors import InputError, SettingsError
from phanloai.sources.decoding import decode
from phanloai.sources.files import read_bytes
from phanloai.sources.toml import as_typed

_NEW_LIST = "# The feeds that phanloai reads. An article that is in several takes the topic of the first.\n"
_NEW_OPML = '<?xml version="1.0"?>\n<opml version="2.0">\n  <head/>\n  <body>\n  </body>\n</opml>\n'
_HEADING = re.compile(r"^[ \t]*(\[\[[ \t]*feeds?[ \t]*\]\])", re.IGNORECASE | re.MULTILINE)
_END_OF_BODY = re.compile(r"[ \t]*</body\s*>(?!.*</body)", re.IGNORECASE | re.DOTALL)
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def append_feeds(path: Path, outlet: str, feeds: Sequence[FoundFeed], are_sites: bool = False) -> None:
    """Write them after the last feed, in the file's own encoding and line endings. A missing file is made."""
    is_new = not path.exists()
    old = (_NEW_OPML if path.suffix.lower() == ".opml" else _NEW_LIST).encode() if is_new else read_bytes(str(path))
    encoding, before = _encoding(old), [] if is_new else _entries(old)
    text = old.decode(encoding).rstrip("\x1a")
    for changed in _with_feeds(text, outlet, feeds, are_sites, only_ascii=encoding == "latin-1"):
        with suppress(SettingsError):
            after = _entries(new := changed.encode(encoding))
            if set(before) <= set(after) and len(after) == len(before) + len(feeds):
                with replacing(path) as file:
                    file.write(new)
                return
    raise InputError(
        f"Cannot add to {path} as it is written. Give each of its feeds a line [[feed]], or give a new file."
    )


def _with_feeds(text: str, outlet: str, feeds: Sequence[FoundFeed], are_sites: bool, only_ascii: bool) -> Iterator[str]:
    """Each way to add the feeds to the text. Not all are valid: TOML forbids `[[feed]]` after `feed = […]`."""
    newline = next(iter(re.findall(r"\r\n|\r|\n", text)), "\n")
    if is_opml(text.lstrip("\ufeff")):
        if are_sites:
            raise InputError(f"{outlet} has sitemaps but no feed, and OPML holds only feeds. Give a .toml file.")
        outlines = "".join(f"    {_outline(feed)}{newline}" for feed in feeds)
        yield _END_OF_BODY.sub(lambda end: outlines + end[0], text)
        return
    start = text + (newline if text and not text.endswith(("\n", "\r")) else "")
    for heading in ("[[site]]",) if are_sites else (*_HEADING.findall(text)[-1:], "[[feed]]", "[[feeds]]"):
        lines = ["", f"# {outlet.encode('ascii', 'replace').decode() if only_ascii else outlet}"]
        for feed in feeds:
            lines.append(heading)
            lines += [
                f"{key} = {json.dumps(one, ensure_ascii=only_ascii)}" for key, one in feed._asdict().items() if one
            ]
        yield start + newline.join([*lines, ""])


def _outline(feed: FoundFeed) -> str:
    topic = f" topic={quoteattr(feed.topic)}" if feed.topic else ""
    outline = f'<outline type="rss" text={quoteattr(feed.url)} xmlUrl={quoteattr(feed.url)}{topic}/>'
    return outline.encode("ascii", "xmlcharrefreplace").decode()


def _encoding(data: bytes) -> str:
    """An encoding in which decoding and encoding again gives the same bytes. For Windows-1258, Latin-1 does."""
    encoding = _UTF16.get(data[:2], "utf-8")
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return "latin-1"
    return encoding


def _entries(data: bytes) -> list[object]:
    listed = parse_feed_list(as_typed(decode(data)))
    return [*listed.feeds, *listed.sites]
