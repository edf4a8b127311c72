"""RSS and Atom as entries."""

import io
import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import feedparser

from phanloai.crawl.body import decode_markup
from phanloai.crawl.dates import parse_date
from phanloai.crawl.failure import Failure, cut_short
from phanloai.crawl.urls import article_key, clean_url, host_of, without_tracking
from phanloai.errors import InputError
from phanloai.limits import LEAD_CHARACTERS, TAGS_PER_ITEM, TITLE_CHARACTERS
from phanloai.sources.html import Kind, read_page, read_summary, unescape
from phanloai.sources.html_blocks import escape_false_tags
from phanloai.strings import shorten

_END = re.compile(r"</\s*(?:\w+:)?(?:rss|channel(?=\s*>\s*$)|feed|rdf)\s*>|<(?:rss|feed)\b[^<>]*/>", re.IGNORECASE)
_ITEM = re.compile(r"<(?:item|entry)\b")
_ITEM_END = re.compile(r"</(?:item|entry)\s*>")
_CAPTION = re.compile(r"(</?media:)(?=title|description)")
_TITLE = re.compile(r"(?<=<title>)(?!\s*<!\[)(?:[^<]|<(?!/?title\b)){0,2000}+(?=</title>)")
_REFERENCE = re.compile(r"&#(?:[xX]([0-9a-fA-F]{4,})|([0-9]{5,}));")
_LONG_ENTITY = re.compile(r"""<!ENTITY\s+\w+\s+["'][^>]{100}""")
_STYLING = re.compile(r"</?(?:a|b|i|u|p|em|strong|span|font|br|sup|sub|code|img)(?: [^<>]*)?/?>", re.IGNORECASE)
_DECLARATION = re.compile(r"<\?xml\s[^<>]{0,200}>")
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,30};)", re.DOTALL)
_SUMMARY_MARKUP = 50 * LEAD_CHARACTERS


class Entry(NamedTuple):
    """One item. Entries that share any `keys` may be one article. `content` is its body as HTML, or empty."""

    url: str
    title: str
    summary: str
    published: datetime | None
    keys: tuple[str, ...]
    content: str


class Feed(NamedTuple):
    """`bad_links` are the items that cannot be followed. A feed with a `fault` gave only some of its entries."""

    entries: list[Entry]
    bad_links: list[Failure]
    fault: Failure | None = None
    title: str = ""

    @property
    def article_keys(self) -> frozenset[str]:
        """Equal for two feeds that list the same articles."""
        return frozenset(article_key(entry.url) for entry in self.entries)


def read_feed(data: bytes, url: str, charset: str | None = None) -> Feed:
    """The entries of the feed fetched from `url`, whose server named `charset`. Raises Failure if it is not a feed."""
    text = _DECLARATION.sub("", decode_markup(data, charset), count=1).lstrip()
    if _LONG_ENTITY.search(text):
        raise Failure("too large", "the feed defines entities that inflate it")
    if any(item.count("<") > TAGS_PER_ITEM for item in _ITEM.split(text)):  # feedparser is quadratic in them
        raise Failure("too large", f"an item has more than {TAGS_PER_ITEM:,} tags")
    try:
        markup = io.BytesIO(_repaired(text).encode())
        parsed = feedparser.parse(markup, sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # its lenient parser lets errors of many kinds through
        raise Failure("not a feed", str(error)) from error
    if not parsed.get("version") and not parsed.entries:
        raise _not_a_feed(data)
    items, fault = parsed.entries, None
    if parsed.bozo and not _END.search(text):  # `bozo` alone is also set for feeds that parse correctly
        items, fault = items[: len(_ITEM_END.findall(text))], cut_short("the feed has no end")
    guids = Counter(item.get("id") for item in items)
    feed = Feed([], [], fault, unescape(parsed.feed.get("title", "")[:TITLE_CHARACTERS]))
    for item in items:
        try:
            feed.entries.append(_entry(item, url, item.get("id", "") if guids[item.get("id")] == 1 else ""))
        except Failure as failure:
            feed.bad_links.append(failure)
    return feed


def _repaired(text: str) -> str:
    """Fix what feedparser misreads: `R&D` as `R&D;`, `a<b` in a title as a tag, a caption as the summary."""
    text = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text)
    text = _TITLE.sub(lambda title: title[0] if "<![" in title[0] else title[0].replace("<", "&lt;"), text)
    return _CAPTION.sub(r"\1caption-", _REFERENCE.sub(_unless_impossible, text))


def _unless_impossible(reference: re.Match[str]) -> str:
    """Half an emoji, as in `&#55357;`, would make feedparser give up on the whole feed."""
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return "" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else reference[0]


def _entry(item: Any, feed_url: str, guid: str) -> Entry:
    pages = (one.get("href") for one in item.get("links", ()) if one["rel"] == "alternate" and "html" in one["type"])
    link = item.get("feedburner_origlink") or next(filter(None, pages), None) or item.get("link") or ""
    if not link.strip() or (item.get("guidislink") and link == item.get("id") and "/" not in link):
        raise Failure("bad link", "an item has no link")
    schemeless = link.strip().lower().removeprefix("www.").startswith(f"{host_of(feed_url).removeprefix('www.')}/")
    url = without_tracking(clean_url(f"//{link.strip()}" if schemeless else link, feed_url))
    title = unescape(_STYLING.sub("", escape_false_tags(unescape(item.get("title", "")[: 20 * TITLE_CHARACTERS]))))
    try:
        summary = read_summary(item.get("summary", "")[:_SUMMARY_MARKUP])
    except InputError:
        summary = ""
    dates = (parse_date(item[field]) for field in ("published", "updated", "created") if field in item)
    keys = dict.fromkeys(filter(None, (article_key(url), _guid_key(guid, feed_url))))
    published = next(filter(None, dates), None)
    content = max((part.get("value", "") for part in item.get("content", ())), key=len, default="")
    title, summary = shorten(title, TITLE_CHARACTERS), shorten(summary, LEAD_CHARACTERS)
    return Entry(url, title, summary, published, tuple(keys), content)


def _guid_key(guid: str, feed_url: str) -> str | None:
    """A guid that is not an address is unique only within its feed."""
    if not guid:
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
