"""Which topics a corpus still has room for, and so which pages are worth fetching."""

import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from urllib.parse import urlsplit

from phanloai.crawl.urls import outlet_of

_MOST_MISSES = 100
"""After this many unwanted pages in a row from one folder of a site, its other pages may be skipped."""


class Quota:
    """At most `most` articles of each topic, counting the `stored` ones, and only of the `wanted` topics, if any.

    With either, an article needs a topic. `listed` has the topics that each outlet is known to have. Threads share it.
    """

    def __init__(
        self,
        most: int | None,
        wanted: Collection[str],
        stored: Mapping[str | None, int],
        listed: Mapping[str, Collection[str]],
    ) -> None:
        self._most, self._wanted, self._listed = most, wanted, listed
        self._counts = Counter(stored)
        self._seen: dict[str, set[str | None]] = defaultdict(set)
        self._misses: Counter[str] = Counter()
        self._lock = threading.Lock()

    def has_room(self, topic: str | None) -> bool:
        if topic is None:
            return self._most is None and not self._wanted
        return (not self._wanted or topic in self._wanted) and (self._most is None or self._counts[topic] < self._most)

    def is_worth_fetching(self, url: str, topic: str | None) -> bool:
        """By the `topic` that is known beforehand or, without one, by what the other pages of its folder were.

        A folder that has mixed topics may have any of its outlet's.
        """
        with self._lock:
            if topic:
                return self.has_room(topic)
            if self._wanted and not any(map(self.has_room, self._wanted)):
                return False
            seen = self._seen[_folder(url)]
            others = self._wanted or self._listed.get(outlet_of(url), ()) if len(seen) > 1 else ()
            return self._misses[_folder(url)] < _MOST_MISSES or any(map(self.has_room, (*seen, *others)))

    def take(self, url: str, topic: str | None) -> bool:
        """Count an article, if there is room for it."""
        with self._lock:
            has_room, folder = self.has_room(topic), _folder(url)
            self._counts[topic] += has_room
            self._seen[folder].add(topic)
            self._misses[folder] = 0 if has_room else self._misses[folder] + 1
            return has_room

    def give_back(self, topic: str | None) -> None:
        """Undo `take`, for an article that proved to be stored already."""
        with self._lock:
            self._counts[topic] -= 1


def _folder(url: str) -> str:
    address = urlsplit(url)
    return address.netloc + address.path.rstrip("/").rpartition("/")[0]
