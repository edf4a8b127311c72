"""The second half of a crawl: storing the text of each fetched page, or its failure."""

from contextlib import suppress

from phanloai.crawl import politeness
from phanloai.crawl.failure import Failure
from phanloai.crawl.page import FetchedPage
from phanloai.crawl.urls import article_key, distinct_key, outlet_of
from phanloai.errors import InputError
from phanloai.limits import LEAD_CHARACTERS, TITLE_CHARACTERS
from phanloai.nightly.identity import is_page_of, is_same_article
from phanloai.sources.html import Page, read_fragment, share_of_words
from phanloai.store import intake, keys, queue
from phanloai.store.archive import Database
from phanloai.store.keys import UNKNOWN_WORDING, Listing
from phanloai.store.queue import NO_BODY, QueuedPage
from phanloai.strings import shorten
from phanloai.times import stamp, time_between

_TAKEN = Failure("gone", "another article has its address")


def store_page(database: Database, queued: QueuedPage, fetched: FetchedPage, topic: str | None) -> Failure | None:
    """Store an article's text, and its section's `topic` if it has none.

    Gives a Failure instead if the page is that of another article at its address.
    """
    article, key = queued.article, article_key(fetched.moved_to or queued.url)
    others = keys.candidates(database, [key], near=article)
    rivals = (one for one in others if one.url == queued.url and (one.run >= queued.run or not one.has_page))
    if not is_page_of(intake.stored_text(database, article), fetched.page.title, key, rivals):
        return _TAKEN
    intake.offer_topic(database, article, topic)
    _store_text(database, article, fetched, key)
    return None


def store_unlisted_page(
    database: Database, run: int, url: str, fetched: FetchedPage, published: str | None, topic: str | None
) -> int:
    """Store a page that `crawl --since` found as a new article. If it is a duplicate, the id is deleted again."""
    title = shorten(fetched.page.title, TITLE_CHARACTERS)
    article = intake.add_article(database, run, url, outlet_of(url), title, "", published or "")
    intake.mark_backfilled(database, article)
    intake.offer_topic(database, article, topic)
    keys.add_keys(database, article, {article_key(url), distinct_key(url)}, Listing(published or "", UNKNOWN_WORDING))
    queue.enqueue(database, article)
    _store_text(database, article, fetched, article_key(fetched.moved_to or url))
    return article


def store_failure(database: Database, run: int, queued: QueuedPage, failure: Failure) -> None:
    """Store the text that the feed gave, and keep the page queued unless it is time to give it up."""
    article, is_a_try = queued.article, politeness.is_a_try(failure)
    waits = failure.cause in politeness.NOT_FOUND_CAUSES or failure is _TAKEN
    if is_a_try or queued.run == run:
        title, summary, _, _ = intake.stored_text(database, article)
        body = _feed_body(database, article, title, summary)
        intake.store_text(database, article, title, summary, body, str(failure))
    if is_a_try:
        queue.count_try(database, run, queued, wait=waits)
    waited = time_between(queued.added, stamp())
    gives_up = politeness.should_give_up(failure, queued.tries + is_a_try, run - queued.run, waited)
    if gives_up:
        queue.dequeue(database, article)
    if gives_up or waits:
        _merge_duplicates(database, article)


def _store_text(database: Database, article: int, fetched: FetchedPage, key: str) -> None:
    page, listed = fetched.page, intake.stored_text(database, article)
    title, lead = _title(page, listed.title), _lead(page, listed.lead)
    body = page.body or _feed_body(database, article, title, listed.lead)
    intake.store_text(database, article, title, lead, body, None if page.body else NO_BODY)
    if fetched.moved_to:
        intake.move(database, article, fetched.moved_to, outlet_of(fetched.moved_to))
        keys.add_redirect(database, article, key)
    queue.dequeue(database, article)
    _merge_duplicates(database, article, key)


def _merge_duplicates(database: Database, article: int, *more_keys: str) -> None:
    """Merge an article whose text is now final with any stored article that proves to be the same."""
    for other in keys.candidates(database, [*keys.keys_of(database, article), *more_keys], near=article):
        texts = [intake.stored_text(database, one) for one in (article, other.id)]
        if not other.awaits_page and is_same_article(texts[0], texts[1], other.key):
            intake.merge(database, kept=min(article, other.id), duplicate=max(article, other.id))
            _merge_duplicates(database, min(article, other.id))
            break


def _feed_body(database: Database, article: int, title: str, summary: str) -> str:
    """The feed's own copy of the body, without the paragraphs that repeat its title or summary."""
    with suppress(InputError):
        if content := queue.feed_content(database, article):
            return "\n".join(line for line in read_fragment(content).splitlines() if line not in (title, summary))
    return ""


def _title(page: Page, listed: str) -> str:
    """The feed's title, unless it is missing, very short or cut off. The page's is only inferred from its HTML."""
    poor = not listed or (page.declared and (len(listed.split()) < 4 or listed.endswith(("…", "..."))))
    return shorten(page.title, TITLE_CHARACTERS) if poor and page.title else listed


def _lead(page: Page, summary: str) -> str:
    """The page's lead, unless it looks like the whole site's description."""
    fitting = page.declared or share_of_words(page.lead, f"{page.title} {summary} {page.body}") > 0.4
    return shorten(page.lead, LEAD_CHARACTERS) if page.lead and (fitting or not summary) else summary
