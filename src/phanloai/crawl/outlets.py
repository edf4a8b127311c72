"""The outlets of the default feed list, by name. There, a comment above an outlet's first feed gives its name."""

import re

from phanloai.crawl.config import DEFAULT_LIST, Source, read_feed_list
from phanloai.crawl.urls import outlet_of
from phanloai.sources.toml import read_typed
from phanloai.strings import tidy
from phanloai.text.spelling import strip_diacritics

ALL_OUTLETS = "default"

_NAMED = re.compile(r'^# (.+)\n\[\[feed\]\]\nurl = "(.+)"', re.MULTILINE)
_AROUND_A_NAME = re.compile(r"^(?:www\.|bao (?:dien tu )?)| (?:online|dien tu)$")


def default_outlets() -> dict[str, str]:
    """Each one's name, by its domain."""
    return {outlet_of(url): name for name, url in _NAMED.findall(read_typed(DEFAULT_LIST))}


def find_outlet(typed: str) -> tuple[str, list[Source]] | None:
    """The name and feeds of "Tuổi Trẻ", `tuoi tre`, `tuoitre.vn` or "Báo Tuổi Trẻ"; for `default`, all the feeds."""
    feeds = read_feed_list(DEFAULT_LIST).feeds
    if _key(typed) == ALL_OUTLETS:
        return "The default list", list(feeds)
    for domain, name in default_outlets().items():
        if _key(typed) in map(_key, (name, domain, domain.partition(".")[0])):
            return name, [feed for feed in feeds if outlet_of(feed.url) == domain]
    return None


def _key(name: str) -> str:
    return re.sub("[ _-]", "", _AROUND_A_NAME.sub("", strip_diacritics(tidy(name).lower())))
