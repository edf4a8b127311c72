"""Reading one sitemap: an index of other sitemaps, or a list of pages (https://www.sitemaps.org/protocol.html).

It is read with regular expressions, not an XML parser: real ones have bare `&`, and entities must not be expanded.
"""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from phanloai.crawl.body import decode_markup
from phanloai.crawl.dates import parse_date
from phanloai.crawl.failure import Failure, cut_short
from phanloai.crawl.urls import clean_url, without_tracking
from phanloai.limits import SITEMAP_ARTICLES
from phanloai.sources.html import unescape

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(r"<(\w{1,20}:|)(urlset|sitemapindex)\b")
_TEXT = r"\s*+(?:<!\[CDATA\[)?([^<]*)"
_PUBLISHED = re.compile(rf"<(?:\w{{1,20}}:)?(?<!video:)publication_date>{_TEXT}")


class Location(NamedTuple):
    """`published` is given by news sitemaps alone. `modified` is the `lastmod`, which may be any time after that."""

    url: str
    published: datetime | None = None
    modified: datetime | None = None


class Sitemap(NamedTuple):
    """One with a `fault` gave only some of its locations."""

    is_index: bool
    locations: list[Location]
    fault: Failure | None = None


def read_sitemap(data: bytes, url: str, charset: str | None = None) -> Sitemap:
    """The sitemap fetched from `url`, as XML or as an address on each line. Raises Failure for anything else."""
    text = _COMMENT.sub("", decode_markup(data, charset)).strip()
    if "<!ENTITY" in text:
        raise Failure("not a sitemap", "it defines XML entities")
    is_plain = text.startswith(("http://", "https://"))
    if (text.count("\n") if is_plain else text.count("url>") // 2 + text.count("sitemap>") // 2) > SITEMAP_ARTICLES:
        raise Failure("too large", f"more than {SITEMAP_ARTICLES:,} addresses")
    if is_plain:
        return Sitemap(False, [Location(link) for line in text.splitlines() if (link := _address(line, ""))])
    if not (root := _ROOT.search(text)):
        raise Failure("not a sitemap")
    prefix, name = root.groups()
    address, modified = (re.compile(f"<{prefix}{tag}>{_TEXT}") for tag in ("loc", "lastmod"))
    _, *entries = re.split(rf"<{prefix}(?:url|sitemap)[\s>]", text)
    is_cut = bool(entries) and f"</{prefix}{name}" not in entries[-1]
    locations = [
        Location(link, _date(_PUBLISHED, entry), _date(modified, entry))
        for entry in entries[: len(entries) - is_cut]
        if (link := _address(_field(address, entry), url))
    ]
    return Sitemap(name == "sitemapindex", locations, cut_short("the sitemap has no end") if is_cut else None)


def _field(pattern: re.Pattern[str], entry: str) -> str:
    found = pattern.search(entry)
    return unescape(found[1].strip().removesuffix("]]>")) if found else ""


def _date(pattern: re.Pattern[str], entry: str) -> datetime | None:
    written = _field(pattern, entry)
    return parse_date(written) if written else None


def _address(link: str, base: str) -> str | None:
    with suppress(Failure):
        return without_tracking(clean_url(link, base)) if link else None
    return None
