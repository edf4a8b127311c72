"""The feed list: feeds.toml, or an OPML file from a feed reader."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

from lxml import etree
from platformdirs import user_config_path

from phanloai.crawl.failure import Failure
from phanloai.crawl.urls import clean_url, escape_variables, home_of, split_login
from phanloai.errors import InputError, SettingsError
from phanloai.masking import expand, mask, mask_message
from phanloai.resources import resource
from phanloai.sources.toml import entries, parse_toml, read_typed, table
from phanloai.strings import tidy
from phanloai.topics import BUNDLED_TOPICS, TopicRegistry

DEFAULT_LIST = resource("corpus/feeds.toml")

_RANGES = {
    "delay": (0, 3600),
    "max_age_days": (0, math.inf),
    "timeout": (0.01, 3600),
    "retries": (0, 10),
    "max_failure_share": (0, 1),
}
_ADVICE = "Write numbers as 1.5, [crawl] once, and [[feed]] before each feed"
_BUNDLED = TopicRegistry(BUNDLED_TOPICS)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?![0-9]+(?:[/?]|$))", re.IGNORECASE)  # not a host and its port
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)")


def _check_number(name: str, value: Any) -> None:
    (least, most), kind = _RANGES[name], (int,) if name == "retries" else (int, float)
    if type(value) not in kind or not least <= value <= most:
        number = "a whole number" if name == "retries" else "a number"
        span = f"from {least} up" if most == math.inf else f"from {least} to {most}"
        raise SettingsError(f"{name} is {value!r}. Give {number} {span}, without quotes.")


@dataclass(frozen=True)
class CrawlSettings:
    """The `[crawl]` table. Times are in seconds; `max_age_days = 0` takes articles of any age."""

    delay: float = 1.0
    max_age_days: float = 3
    timeout: float = 20.0
    retries: int = 2
    max_failure_share: float = 0.5
    contact: str = ""

    def __post_init__(self) -> None:
        for name in _RANGES:
            _check_number(name, getattr(self, name))
        if not isinstance(self.contact, str) or not re.fullmatch("[!-~]{0,200}", self.contact):
            raise SettingsError(f"contact is {self.contact!r}. Give an e-mail or web address in ASCII, in quotes.")


@dataclass(frozen=True)
class DeliverySettings:
    """The `[deliver]` table: Apprise's addresses as they were written, and the seconds that each may take."""

    urls: tuple[str, ...] = field(default=(), repr=False)
    timeout: float = 30.0

    def __post_init__(self) -> None:
        if not all(isinstance(url, str) and url.strip() for url in self.urls):
            raise SettingsError('[deliver] has an address that is empty or not text. Write urls = ["mailtos://…"].')
        _check_number("timeout", self.timeout)


@dataclass(frozen=True, repr=False)
class Source:
    """A listed feed, and the outlet's own topic for its articles, as it was typed.

    `url` may hold secrets, among them the `known` values of environment variables. Show and store only its `name`.
    A feed whose variables are `missing` cannot be fetched.
    """

    url: str
    topic: str | None = None
    known: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return mask(self.url, self.known)

    def __repr__(self) -> str:
        return f"Source({self.name!r}, {self.topic!r})"


@dataclass(frozen=True)
class FeedList:
    """`skipped` has a line for each entry of the file that could not be used. `language` is the briefing's.

    `sites` are the home pages of outlets that are listed for their sitemaps alone. `path` is the file that was read.
    """

    feeds: tuple[Source, ...]
    settings: CrawlSettings = CrawlSettings()
    skipped: tuple[str, ...] = ()
    delivery: DeliverySettings = DeliverySettings()
    language: Literal["vi", "en"] = "vi"
    sites: tuple[str, ...] = ()
    path: Path | None = field(default=None, compare=False)


def own_list_path() -> Path:
    """Where `feeds add` writes when it is given no file."""
    return user_config_path("phanloai", appauthor=False) / "feeds.toml"


def feed_list_path() -> Path:
    """The user's own list if there is one, and otherwise the default list."""
    return own_list_path() if own_list_path().exists() else DEFAULT_LIST


def read_feed_list(path: str | os.PathLike[str] | None = None, *, needs_feeds: bool = True) -> FeedList:
    """The list in a TOML or OPML file, or else in `feed_list_path()`. Raises InputError, which names the file."""
    path = feed_list_path() if path is None else path
    try:
        listed = parse_feed_list(read_typed(path))
        if needs_feeds and not (listed.feeds or listed.sites):
            raise SettingsError('it lists no feed. Add a line [[feed]], and under it url = "https://…".')
    except SettingsError as error:
        raise InputError(f"Cannot use {path}: {mask_message(str(error))}") from None  # it may quote a secret
    unique: dict[str, Source] = {}
    for source in listed.feeds:
        if source.name not in unique or unique[source.name].topic is None:
            unique[source.name] = source
    skipped = tuple(f"Skipped in {path}: {reason}" for reason in listed.skipped)
    return replace(listed, feeds=tuple(unique.values()), skipped=skipped, path=Path(path))


def parse_feed_list(text: str) -> FeedList:
    """Raises SettingsError."""
    return _read_opml(text) if is_opml(text) else _read_toml(text)


def is_opml(text: str) -> bool:
    return text.lstrip().startswith("<")


def _read_toml(text: str) -> FeedList:
    document = parse_toml(text, ("crawl", "feed", "feeds", "site", "deliver", "language"), _ADVICE)
    crawl = table(
        document.get("crawl", {}), [*(key.name for key in fields(CrawlSettings)), "language"], "[crawl]", _ADVICE
    )
    deliver = table(document.get("deliver", {}), ("urls", "url", "timeout", "language"), "[deliver]", _ADVICE)
    language = _language(document, crawl, deliver)
    feeds = tuple(_sources(entries(document, "feed", "feeds"), "feed", ("url", "topic", "name")))
    sites = [*_sources(entries(document, "site"), "site", ("url", "name"))]
    if any(site.known or site.missing for site in sites):
        raise SettingsError("the url of a site has a variable. Write its home page in full.")
    delivery = DeliverySettings(
        tuple(entries(deliver, "urls", "url")), deliver.get("timeout", DeliverySettings.timeout)
    )
    homes = tuple(home_of(site.url) for site in sites)
    return FeedList(feeds, CrawlSettings(**crawl), delivery=delivery, language=language, sites=homes)


def _sources(listed: list[Any], noun: str, keys: tuple[str, ...]) -> Iterator[Source]:
    for number, written in enumerate(listed, 1):
        place = f"{noun} {number}"
        entry = table({"url": written} if isinstance(written, str) else written, keys, place, _ADVICE)
        yield parse_source(entry.get("url"), entry.get("topic", ""), place)


def _language(*tables: dict[str, Any]) -> Literal["vi", "en"]:
    """Remove `language` from whichever table has it. In TOML, a key below a heading belongs to that table."""
    *_, written = ["vi", *(str(one.pop("language")).strip().lower() for one in tables if "language" in one)]
    if written not in ("vi", "en"):
        raise SettingsError('language is neither "vi" nor "en".')
    return "vi" if written == "vi" else "en"


def parse_source(url: Any, topic: Any, place: str) -> Source:
    if not isinstance(url, str) or not url.strip():
        raise SettingsError(f'{place} has no url. Add url = "https://…".')
    if not isinstance(topic, str):
        raise SettingsError(f'the topic of {place} is not text. Write it as topic = "the-thao".')
    url, known, missing = expand(re.sub("^feed:(//)?", "", tidy(url), flags=re.IGNORECASE))
    if missing:
        return Source(url, tidy(topic) or None, known, missing)
    url, login = split_login(url if _SCHEME.match(url) else f"https://{url.removeprefix('//')}")
    try:
        url = clean_url(url)
    except Failure:
        advice = " In a password, write / as %2F, ? as %3F and # as %23." if "@" in url else ""
        raise SettingsError(f"the url of {place} is not an http or https address.{advice}") from None
    return Source(url.replace("://", f"://{login}@", 1) if login else url, tidy(topic) or None, known)


def _read_opml(text: str) -> FeedList:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(_BARE_AMPERSAND.sub("&amp;", text.strip()).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise SettingsError(f"it is not OPML: {error.msg}. Export it from the feed reader again.") from error
    feeds, skipped = [], []
    for url, topic, line in _outlines(root, ""):
        place = f"the outline on line {line}"
        try:
            if not url:
                raise SettingsError(f"{place} has no xmlUrl.")
            feeds.append(parse_source(escape_variables(url), topic, place))
        except SettingsError as error:
            skipped.append(str(error))
    if not feeds:
        none = "it has no outline with an xmlUrl that is not commented out. Give a list of feeds, as OPML or TOML."
        raise SettingsError(skipped[0] if skipped else none)
    return FeedList(tuple(feeds), skipped=tuple(skipped))


def _outlines(element: Any, folder_topic: str) -> Iterator[tuple[str, str, int]]:
    """Each feed's address, topic and line. An outline that is commented out is left out, with all that it holds.

    A feed's topic is its `topic` attribute, or a category or folder named after one of the bundled topics.
    """
    for child in element.iterchildren(etree.Element):
        attributes = {name.lower(): tidy(value) for name, value in child.items()}
        if attributes.get("iscomment", "").lower() == "true":
            continue
        names = re.split("[/,]", attributes.get("category", ""))
        if "xmlurl" not in attributes:
            names += [attributes.get("text", ""), attributes.get("title", "")]
        known = filter(None, map(_BUNDLED.find, names))
        topic = attributes.get("topic") or next(known, folder_topic)
        is_feed = attributes.get("type", "").lower() in ("rss", "atom") and child.find("*") is None
        if is_feed or attributes.get("xmlurl"):
            yield attributes.get("xmlurl", ""), topic, child.sourceline
        yield from _outlines(child, topic)
