"""Sending the briefing: once a day to each address, and again where it failed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path

from phanloai.briefing.content import Briefing, Language
from phanloai.crawl.config import DeliverySettings
from phanloai.errors import InputError
from phanloai.nightly.briefing import read_briefing
from phanloai.nightly.digest import INDEX, digest_folder, last_digest_folder, write_digest
from phanloai.store import deliveries, editions, models
from phanloai.store.archive import Database, Location, open_archive, working_on
from phanloai.times import VIETNAM
from phanloai.topics import TopicRegistry

_LOCK_SECONDS = 60
_EARLIEST_DAY = date(1900, 1, 1)


@dataclass(frozen=True)
class Delivery:
    """What became of a day's briefing to one address. With neither `sent` nor an `error`, it was sent earlier."""

    address: str
    day: date
    sent: bool = False
    error: str | None = None


def digest(
    db: Location = None,
    day: date | None = None,
    language: Language | None = None,
    folder: Location = None,
    send_to: DeliverySettings | None = None,
) -> tuple[Path, tuple[Delivery, ...]]:
    """Write the digest of a day, or else the latest, by default where the last run did. Gives its page.

    There `index.html` stays the latest, and a `day` gets a page of its own.
    To send it, this waits a minute for the archive's lock, so that no unfinished run's briefing goes out.
    """
    if day and day > datetime.now(VIETNAM).date():
        raise InputError(f"{day} has not begun in Vietnam. Give today, or an earlier day.")
    if day and day < _EARLIEST_DAY:
        raise InputError(f"{day} is too long ago. Check its year.")
    with working_on(db, wait=_LOCK_SECONDS) if send_to else open_archive(db) as database:
        topics = models.topics_in_use(database)
        live = last_digest_folder(database, db)
        folder = digest_folder(db, folder or live)
        name = f"{day}.html" if day and folder.resolve() == live.resolve() else INDEX
        page = write_digest(database, folder, topics, day=day, language=language, name=name)
        return page, deliver(database, send_to, language or "vi", topics, day) if send_to else ()


def deliver(
    database: Database, settings: DeliverySettings, language: Language, topics: TopicRegistry, day: date | None = None
) -> tuple[Delivery, ...]:
    """Send a day's briefing wherever it has not arrived. The caller holds the archive's lock.

    Without a `day` it is the latest, and the day before's goes first to those that it failed to reach.
    What a day's later runs brought goes with the next day's.
    """
    if not settings.urls:
        deliveries.list_addresses(database, [])
        return ()
    from phanloai.briefing.sending import Parcel, read_addresses, send_all  # Apprise is slow to import

    @cache
    def briefing_of(day: date, after: int | None) -> Briefing:
        return read_briefing(database, day, language, topics, after)

    today = day or editions.find_edition(database).day
    groups = read_addresses(settings.urls, settings.timeout)
    deliveries.list_addresses(database, [one.key for group in groups for one in group])
    parcels = [
        [Parcel(one, briefing_of(*due)) for one in group for due in _due(database, one.key, today, not day)]
        for group in groups
    ]
    deliveries.note_tries(database, [(briefing.day, to.key, to.name) for group in parcels for to, briefing in group])
    outcomes = {(to.key, today): Delivery(to.name, today) for group in groups for to in group}
    for (to, briefing), error in send_all(parcels, settings.timeout):
        if error:
            deliveries.note_failed(database, briefing.day, to.key, error)
        else:
            edition = editions.find_edition(database, briefing.day)
            articles = briefing.articles if edition.runs else 0
            deliveries.note_sent(database, briefing.day, to.key, articles, edition.last_finished)
        outcomes[to.key, briefing.day] = Delivery(to.name, briefing.day, not error, error)
    return tuple(outcomes.values())


def _due(database: Database, address: str, today: date, with_yesterday: bool) -> Iterator[tuple[date, int | None]]:
    """Each day to send to an address, with the last run whose news it has received by then."""
    yesterday, after = today - timedelta(1), deliveries.last_run_sent(database, today, address)
    if with_yesterday and deliveries.has_failed(database, yesterday, address):
        before = deliveries.last_run_sent(database, yesterday, address)
        missed = editions.find_edition(database, yesterday, before)
        if editions.has_news(missed.sources):
            yield yesterday, before
            after = missed.last_finished
    edition, sent = editions.find_edition(database, today, after), deliveries.articles_sent(database, today, address)
    if (sent is None and not _repeats(database, edition)) or (not sent and editions.has_news(edition.sources)):
        yield today, after


def _repeats(database: Database, edition: editions.Edition) -> bool:
    """Whether all its news was already sent, as can happen just after midnight, and there is no outage to report."""
    if not editions.has_news(edition.runs) or editions.has_news(edition.sources):
        return False
    failed, tried = editions.failed_feeds(database, edition.runs[-1])
    return len(failed) < tried
