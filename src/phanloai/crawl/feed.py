"""RSS and Atom as entries."""

import codecs
import io
import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import feedparser

from phanloai.crawl.dates import parse_date
from phanloai.crawl.failure import Failure, cut_short
from phanloai.crawl.urls import article_key, clean_url, host_of, without_tracking
from phanloai.errors import InputError
from phanloai.excerpts import shorten
from phanloai.limits import LEAD_CHARACTERS, TAGS_PER_ITEM, TITLE_CHARACTERS
from phanloai.sources.html import Kind, read_page, read_summary, unescape

_END = re.compile(rb"</\s*(?:\w+:)?(?:rss|feed|rdf)\s*>|<(?:rss|feed)\b[^<>]*/>", re.IGNORECASE)
_ITEM = re.compile(rb"<(?:item|entry)\b")
_REFERENCE = re.compile(rb"&#(?:[xX]([0-9a-fA-F]{4,})|([0-9]{5,}));")
_LONG_ENTITY = re.compile(rb"<!ENTITY[^>]{100}")
_STYLING = re.compile(r"</?(?:a|b|i|u|p|em|strong|span|font|br|sup|sub|code|img)(?: [^<>]*)?/?>", re.IGNORECASE)
_DECLARATION = re.compile(rb"""<\?xml[^<>]{0,100}?encoding\s*=\s*["']([\w-]+)[^<>]{0,100}>""")
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,30};)", re.DOTALL)
_SUMMARY_MARKUP = 50 * LEAD_CHARACTERS


class Entry(NamedTuple):
    """One item. Two entries that share any of their `keys` are the same article."""

    url: str
    title: str
    summary: str
    published: datetime | None
    keys: tuple[str, ...]


class Feed(NamedTuple):
    """`bad_links` are the items that cannot be followed. A feed with a `fault` gave only some of its entries."""

    entries: list[Entry]
    bad_links: list[Failure]
    fault: Failure | None = None


def read_feed(data: bytes, url: str) -> Feed:
    """The entries of the feed fetched from `url`. Raises Failure where `data` is no feed."""
    ascii_view = data.replace(b"\0", b"")
    if _LONG_ENTITY.search(ascii_view):
        raise Failure("too large", "the feed defines entities that inflate it")
    if any(item.count(b"<") > TAGS_PER_ITEM for item in _ITEM.split(ascii_view)):  # feedparser is quadratic in them
        raise Failure("too large", f"an item has more than {TAGS_PER_ITEM:,} tags")
    try:
        data = _REFERENCE.sub(_unless_impossible, _mended(data).lstrip())
        parsed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # its lenient parser lets errors of many kinds through
        raise Failure("not a feed", str(error)) from error
    if not parsed.get("version") and not parsed.entries:
        raise _not_a_feed(data)
    items, fault = parsed.entries, None
    if parsed.bozo and not _END.search(ascii_view):  # `bozo` alone is also set for feeds that parse correctly
        items, fault = items[:-1], cut_short("the feed has no end")
    guids = Counter(item.get("id") for item in items)
    feed = Feed([], [], fault)
    for item in items:
        try:
            feed.entries.append(_entry(item, url, item.get("id", "") if guids[item.get("id")] == 1 else ""))
        except Failure as failure:
            feed.bad_links.append(failure)
    return feed


def _mended(data: bytes) -> bytes:
    """Left alone, one letter cut in half turns all of a UTF-8 feed into mojibake, and `R&D` becomes `R&D;`."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    if b"\0" in data[:4]:
        return data
    declared = _DECLARATION.search(data, 0, 1000)
    if not declared or declared[1].lower().startswith(b"utf"):
        data = _DECLARATION.sub(b"", data, count=1).decode("utf-8-sig", "replace").encode()
    return _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", data)


def _unless_impossible(reference: re.Match[bytes]) -> bytes:
    """Half an emoji, as in `&#55357;`, would make feedparser give up on the whole feed."""
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else reference[0]


def _entry(item: Any, feed_url: str, guid: str) -> Entry:
    link = item.get("feedburner_origlink") or item.get("link") or ""
    if not link.strip() or (item.get("guidislink") and link == item.get("id") and "/" not in link):
        raise Failure("bad link", "an item has no link")
    schemeless = link.strip().lower().removeprefix("www.").startswith(f"{host_of(feed_url).removeprefix('www.')}/")
    url = without_tracking(clean_url(f"//{link.strip()}" if schemeless else link, feed_url))
    title = unescape(_STYLING.sub("", unescape(item.get("title", "")[: 20 * TITLE_CHARACTERS])))
    try:
        summary = read_summary(item.get("summary", "")[:_SUMMARY_MARKUP])
    except InputError:
        summary = ""
    dates = (parse_date(item[field]) for field in ("published", "updated", "created") if field in item)
    keys = dict.fromkeys(filter(None, (article_key(url), _guid_key(guid, feed_url))))
    published = next(filter(None, dates), None)
    return Entry(url, shorten(title, TITLE_CHARACTERS), shorten(summary, LEAD_CHARACTERS), published, tuple(keys))


def _guid_key(guid: str, feed_url: str) -> str | None:
    """A guid that is no address holds within its feed alone. A small number is a position in the feed, not a guid."""
    if not guid or (guid.isdigit() and len(guid) < 4):
        return None
    with suppress(Failure):
        address = clean_url(guid)
        if "#" not in guid and without_tracking(address) == address:  # else its key might drop what tells it apart
            return article_key(address)
    return f"{feed_url} {unescape(guid[:300])}"


def _not_a_feed(data: bytes) -> Failure:
    try:
        challenged = read_page(data).kind is Kind.CHALLENGE
    except InputError:
        challenged = False
    return Failure("script challenge") if challenged else Failure("not a feed", "neither RSS nor Atom")
