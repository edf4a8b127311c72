"""What an article's page says about itself: when it was published, and in which section."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from phanloai.crawl.dates import parse_date
from phanloai.json_text import parse_json
from phanloai.sources.html import unescape
from phanloai.sources.html_blocks import Element
from phanloai.strings import tidy
from phanloai.times import CLOCK_SLACK

_DATE_TAGS = ("article:published_time", "datepublished", "pubdate", "publishdate", "dc.date.issued")
_SECTION_TAGS = ("article:section", "articlesection")
_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{1,60})"')
_SECTION = re.compile(r'"articleSection"\s*:\s*\[?\s*("(?:[^"\\]|\\.){1,300}")')
_BREADCRUMB = re.compile(r"bread.?crumb|detail-cate\b", re.IGNORECASE)
_DATE_CLASS = re.compile(r"date|time|publish", re.IGNORECASE)
_MOST_CRUMBS = 6
_ELEMENTS_BELOW_HEADLINE = 40


class Metadata(NamedTuple):
    """`sections` are names and slugs, the widest section first."""

    published: datetime | None = None
    sections: tuple[str, ...] = ()


def read_metadata(root: Element) -> Metadata:
    """The breadcrumb comes before the section's tag, which often names only a subsection, such as "Quốc tế"."""
    scripts = [script.text or "" for script in root.iter("script") if "ld+json" in script.get("type", "")]
    written = chain(_tags(root, _DATE_TAGS), *map(_DATE.findall, scripts), _shown_dates(root))
    latest = datetime.now(UTC) + CLOCK_SLACK
    published = next((moment for moment in map(parse_date, written) if moment and moment < latest), None)
    crumbs = [crumb for script in scripts for crumb in _structured_crumbs(script)] or _shown_crumbs(root)
    tagged = [*_tags(root, _SECTION_TAGS), *(_json(name) for script in scripts for name in _SECTION.findall(script))]
    names = [*chain.from_iterable(crumbs[:_MOST_CRUMBS]), *tagged[:_MOST_CRUMBS]]
    return Metadata(published, tuple(dict.fromkeys(unescape(name[:200]) for name in names if name)))


def _tags(root: Element, names: tuple[str, ...]) -> Iterator[str]:
    for element in root.iter("meta"):
        if any(element.get(attribute, "").lower() in names for attribute in ("property", "name", "itemprop")):
            yield element.get("content", "")


def _shown_dates(root: Element) -> Iterator[str]:
    """The dates just below the headline. One above it is often today's, and one further down another article's."""
    title = unescape(next(_tags(root, ("og:title",)), ""))
    titled = (element for element in root.iter("h1", "h2", "div") if title and tidy(element.text or "") == title)
    headline = next(chain(titled, reversed(root.findall(".//h1"))), None)
    for element in (
        [] if headline is None else headline.xpath(f"following::*[position() <= {_ELEMENTS_BELOW_HEADLINE}]")
    ):
        if element.tag == "time" or _DATE_CLASS.search(element.get("class", "")):
            yield element.get("datetime") or " ".join(" ".join(islice(element.itertext(), 10)).split())


def _structured_crumbs(script: str) -> list[tuple[str, str]]:
    """Each step's name and slug, from JSON-LD."""
    lists = (one for one in _objects(_json(script) if "BreadcrumbList" in script else None) if "itemListElement" in one)
    steps = next((one["itemListElement"] for one in lists if "BreadcrumbList" in str(one.get("@type"))), None)
    crumbs = []
    for step in (one for one in _objects(steps) if "item" in one or "position" in one):
        item = step["item"] if isinstance(step.get("item"), dict) else {"@id": step.get("item")}
        crumbs += _crumb(str(step.get("name") or item.get("name") or ""), str(item.get("@id") or item.get("url") or ""))
    return crumbs


def _shown_crumbs(root: Element) -> list[tuple[str, str]]:
    """A breadcrumb with very many links holds the site's menu too, so only its first step counts."""
    for box in root.iter("nav", "ul", "ol", "div", "p", "span"):
        if _BREADCRUMB.search(" ".join(box.get(name, "") for name in ("class", "id", "aria-label", "itemtype"))):
            links = islice(box.iter("a"), 2 * _MOST_CRUMBS)
            if crumbs := [one for link in links for one in _crumb("".join(link.itertext()), link.get("href", ""))]:
                return crumbs if len(crumbs) <= _MOST_CRUMBS else crumbs[:1]
    return []


def _crumb(name: str, link: str) -> list[tuple[str, str]]:
    """Nothing for the home page, as an outlet may be named like a section."""
    with suppress(ValueError):
        address = urlsplit(link.strip())
        if not link or address.path.strip("/") or address.query or link.startswith("#"):
            return [(name.strip(), unquote(address.path).rstrip("/").rpartition("/")[2])]
    return []


def _json(text: str) -> Any:
    """None if it is broken. Outlets often leave line breaks in strings."""
    with suppress(ValueError, RecursionError):
        return parse_json(" ".join(text.split()).rstrip(";"))
    return None


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    """Every object in a JSON value, in the order in which they are written."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            yield value
            waiting += reversed(value.values())
        elif isinstance(value, list):
            waiting += reversed(value)
