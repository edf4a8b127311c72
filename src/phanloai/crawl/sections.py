"""Which topic an outlet's section is. Feeds and articles share this rule, and a name counts the same as its slug."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from phanloai.crawl.urls import outlet_of
from phanloai.text.spelling import strip_diacritics
from phanloai.topics import BUNDLED_TOPICS

_SECTIONS = {
    "thoi-su": "chính trị, xã hội, trong nước, dân sinh, thời sự trong nước",
    "the-gioi": "quốc tế, thời sự quốc tế, thời sự thế giới",
    "kinh-doanh": "kinh tế, tài chính, ngân hàng, chứng khoán, doanh nghiệp, doanh nhân, thị trường, đầu tư, vĩ mô",
    "bat-dong-san": "địa ốc, nhà đất, bđs, thị trường bất động sản",
    "phap-luat": "pháp đình, hình sự, an ninh hình sự, an ninh trật tự",
    "giao-duc": "tuyển sinh, du học, hướng nghiệp, khuyến học, đào tạo, học đường",
    "suc-khoe": "y tế, sống khỏe, dinh dưỡng",
    "khoa-hoc-cong-nghe": "khoa học, công nghệ, công nghệ thông tin, cntt, khcn, số hóa, nhịp sống số, sức mạnh số, "
    "thế giới số, vi tính, hi-tech, science, technology",
    "van-hoa-giai-tri": "văn hóa, giải trí, văn nghệ, nghệ thuật, âm nhạc, điện ảnh, phim, showbiz, culture, "
    "entertainment",
    "the-thao": "bóng đá, bóng đá quốc tế, bóng đá trong nước, bóng đá Việt Nam, sports",
    "doi-song": "gia đình, lối sống, sống, tổ ấm",
    "du-lich": "điểm đến",
    "xe": "ô tô, xe máy, xe hơi, xe cộ, thế giới xe",
}
"""What outlets call each bundled topic, besides its own names."""

_BROAD = ("thoi-su", "kinh-doanh", "doi-song")
_NARROW = ("bat-dong-san", "xe", "du-lich", "phap-luat", "giao-duc", "suc-khoe")
"""Some outlets file these under a broad section, as in Thời sự > Pháp luật."""

_FILLERS = ("tintuc", "tin", "va", "rss", "chuyenmuc")
_SUFFIX = re.compile(r"(?:[-_](?:c|cate?)?\d+)?(?:\.[a-z]{2,5})?$")
_FEED_WORDS = frozenset({"", "rss", "feed", "feeds", "atom", "index", "category", "chuyenmuc", "upload"})
_FRONT_PAGES = frozenset({"home", "trangchu", "tinmoi", "tinmoinhat", "tinnoibat", "latest"})
_LONGEST_NAME = 80


def section_key(section: str) -> str:
    """The same for a name and its slug: "Kinh tế", `kinh-te.htm` and `kinhte-311.rss` all give `kinhte`."""
    return re.sub("[^a-z]", "", _SUFFIX.sub("", strip_diacritics(section[:_LONGEST_NAME].lower())))


_TOPIC_OF = {
    section_key(name): label
    for label, names in _SECTIONS.items()
    for name in (*BUNDLED_TOPICS[label], *names.split(","))
}
_NAME = re.compile("|".join(sorted([*_TOPIC_OF, *_FILLERS], key=len, reverse=True)))


def topic_of(sections: Iterable[str]) -> str | None:
    """The bundled topic of a section and its subsections, widest first. Kinh doanh > Quốc tế is `kinh-doanh`."""
    topics = [topic for section in sections if (topic := _topic_of_name(section))]
    if topics and topics[0] in _BROAD:
        return next((topic for topic in topics if topic in _NARROW), topics[0])
    return next(iter(topics), None)


def breadth(topic: str | None) -> int:
    """Feeds are listed in this order, as an article that is in several takes the topic of the first."""
    return 3 if topic is None else 2 if topic in _BROAD else 0 if topic in _NARROW else 1


def sections_in_address(url: str) -> list[str]:
    """The folders of an article's address, after its subdomain, as in `thethao.bao.vn`."""
    return [*_subdomain(url), *filter(None, unquote(urlsplit(url).path).rstrip("/").split("/")[:-1])]


def sections_of_feed(url: str) -> list[str]:
    """The parts of a feed's address that may name its section."""
    address = urlsplit(url)
    values = (pair.partition("=")[2] for pair in address.query.split("&"))
    parts = (*_subdomain(url), *map(unquote, (*address.path.split("/"), *values)))
    return [part for part in parts if section_key(part) not in _FEED_WORDS]


def is_front_page(url: str) -> bool:
    """Whether a feed has the latest news of all sections."""
    sections = [*map(section_key, sections_of_feed(url))]
    return bool(sections) and _FRONT_PAGES.issuperset(sections)


class SectionTopics:
    """`topic_of`, except that a section with a listed feed has the topic that the list gives to that feed.

    `feeds` are pairs of an address and a label. `labels` has the label to use for each bundled topic.
    """

    def __init__(self, feeds: Iterable[tuple[str, str]], labels: Mapping[str, str]) -> None:
        self._labels = labels
        self._listed: dict[str, list[tuple[set[str], str]]] = defaultdict(list)
        for url, label in feeds:
            if sections := sections_of_feed(url):
                self._listed[outlet_of(url)].append(({*map(section_key, sections)}, label))

    def find(self, url: str, sections: Sequence[str] = ()) -> str | None:
        """An article's label: by the `sections` that its page names, or else by its address."""
        return self._find(url, sections) or self._find(url, sections_in_address(url))

    def _find(self, url: str, sections: Sequence[str]) -> str | None:
        keys, usual = {*map(section_key, sections)}, topic_of(sections)
        listed = [(feed, label) for feed, label in self._listed.get(outlet_of(url), ()) if feed <= keys]
        fitting = [(feed, label) for feed, label in listed if usual in (None, *map(_topic_of_name, feed))]
        own = [(feed, label) for feed, label in listed if label not in self._labels.values()]
        closest = max(own or fitting, key=lambda one: len(one[0]), default=None)
        return closest[1] if closest else usual and self._labels[usual]


@lru_cache(maxsize=4096)
def _topic_of_name(section: str) -> str | None:
    """A name may join several, as "Tài chính - Ngân hàng" does. "Giáo dục - Khoa học" has two topics, so gives None."""
    key = section_key(section)
    names = _NAME.findall(key)
    topics = {_TOPIC_OF[name] for name in names if name in _TOPIC_OF}
    return topics.pop() if len(topics) == 1 and "".join(names) == key else None


def _subdomain(url: str) -> list[str]:
    first, _, rest = (urlsplit(url).hostname or "").partition(".")
    return [first] if rest == outlet_of(url) and _topic_of_name(first) else []
