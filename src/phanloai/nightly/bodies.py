"""The second half of a crawl: what became of each queued page, into the archive."""

from collections import defaultdict
from contextlib import suppress
from urllib.parse import urlsplit

from phanloai.crawl import politeness
from phanloai.crawl.failure import Failure, Postponed
from phanloai.crawl.page import FetchedPage
from phanloai.crawl.urls import article_key, outlet_of
from phanloai.errors import InputError
from phanloai.limits import LEAD_CHARACTERS, TITLE_CHARACTERS
from phanloai.nightly.identity import is_same_article
from phanloai.sources.html import Page, read_fragment, share_of_words
from phanloai.store import intake, keys, queue
from phanloai.store.archive import Database
from phanloai.store.queue import QueuedPage
from phanloai.strings import shorten
from phanloai.times import stamp, time_between


class Bodies:
    """Stores the outcomes of one run's pages, which come in each host's order. Call `finish` after the last."""

    def __init__(self, database: Database, run: int) -> None:
        self.database, self.run = database, run
        self._missing: dict[str, list[tuple[QueuedPage, Failure]]] = defaultdict(list)
        """For each host, the articles that had another page in their place since it last served one."""

    def store(self, queued: QueuedPage, outcome: FetchedPage | Failure) -> None:
        missing = self._missing[urlsplit(queued.url).netloc]
        if isinstance(outcome, FetchedPage):
            self._store_page(queued.article, *outcome)
            while missing:
                self._settle(missing.pop()[0].article)
            return
        asked = not isinstance(outcome, Postponed)
        if asked or queued.run == self.run:
            _use_feed(self.database, queued.article, str(outcome))
        if asked:
            queue.count_try(self.database, self.run, queued)
        waited = time_between(queued.added, stamp())
        if politeness.is_final(outcome) or politeness.is_hopeless(queued.tries + asked, self.run - queued.run, waited):
            self._settle(queued.article)
        elif outcome.cause in politeness.OTHER_PAGE_CAUSES:
            missing.append((queued, outcome))

    def finish(self) -> None:
        """A host that ended on missing articles may be down or refusing. Many stay queued, and so do unclear ones."""
        for missing in self._missing.values():
            for queued, failure in missing if len(missing) < politeness.MISSING_IN_AN_OUTAGE else ():
                if not failure.transient or queued.tries >= politeness.MISSING_IN_AN_OUTAGE:
                    self._settle(queued.article)

    def _store_page(self, article: int, page: Page, moved_to: str | None) -> None:
        title, summary, _, _ = intake.stored_text(self.database, article)
        title, lead = _title(page, title), _lead(page, summary)
        body = page.body or _feed_body(self.database, article, title, summary)
        intake.store_text(self.database, article, title, lead, body, None if page.body else "no body")
        if moved_to:
            intake.move(self.database, article, moved_to, outlet_of(moved_to))
            keys.add_redirect(self.database, article, article_key(moved_to))
        self._settle(article, *([article_key(moved_to)] if moved_to else []))

    def _settle(self, article: int, *more_keys: str) -> None:
        """Take an article off the queue. Its text is now final, and may show it to be one that is stored already."""
        queue.dequeue(self.database, article)
        own = intake.stored_text(self.database, article)
        for other in keys.candidates(self.database, [*keys.keys_of(self.database, article), *more_keys], near=article):
            if not other.queued and is_same_article(own, intake.stored_text(self.database, other.id), other.key):
                intake.merge(self.database, kept=min(article, other.id), twin=max(article, other.id))
                return self._settle(min(article, other.id))
        return None


def replace_page(database: Database, article: int) -> None:
    """Give up a queued page whose address now shows a later article."""
    _use_feed(database, article, str(Failure("gone", "a later article has its address")))
    queue.dequeue(database, article)


def _use_feed(database: Database, article: int, note: str) -> None:
    title, summary, _, _ = intake.stored_text(database, article)
    intake.store_text(database, article, title, summary, _feed_body(database, article, title, summary), note)


def _feed_body(database: Database, article: int, title: str, summary: str) -> str:
    """The feed's own copy of the body, without the paragraphs that repeat its title or summary."""
    with suppress(InputError):
        if content := queue.feed_content(database, article):
            return "\n".join(line for line in read_fragment(content).splitlines() if line not in (title, summary))
    return ""


def _title(page: Page, listed: str) -> str:
    """The feed's title is the outlet's own word, and the page's is inferred: that replaces only a poor one."""
    poor = not listed or (page.declared and (len(listed.split()) < 4 or listed.endswith(("…", "..."))))
    return shorten(page.title, TITLE_CHARACTERS) if poor and page.title else listed


def _lead(page: Page, summary: str) -> str:
    """The page's lead, unless it looks like the whole site's description."""
    fitting = page.declared or share_of_words(page.lead, f"{page.title} {summary} {page.body}") > 0.4
    return shorten(page.lead, LEAD_CHARACTERS) if page.lead and (fitting or not summary) else summary
