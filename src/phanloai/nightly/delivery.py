"""Sending the briefing: once a day to each address, and again where it failed."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path

from phanloai.briefing.content import Briefing, Language
from phanloai.crawl.config import DeliverySettings
from phanloai.errors import InputError
from phanloai.nightly.briefing import read_briefing
from phanloai.nightly.digest import digest_folder, write_digest
from phanloai.store import deliveries, editions, models
from phanloai.store.archive import Database, Location, archive_path, open_archive, working_on
from phanloai.store.digest import last_folder
from phanloai.times import VIETNAM
from phanloai.topics import TopicRegistry

_LOCK_SECONDS = 60


@dataclass(frozen=True)
class Delivery:
    """What became of a day's briefing to one address. With neither `sent` nor an `error`, it was sent before."""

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

    To send it, this waits a minute for the archive's lock, so that no unfinished run's briefing goes out.
    """
    if day and day > datetime.now(VIETNAM).date():
        raise InputError(f"{day} has not begun in Vietnam. Give today, or an earlier day.")
    with working_on(db, wait=_LOCK_SECONDS) if send_to else open_archive(db) as database:
        topics = TopicRegistry(models.topics_in_use(database))
        folder = digest_folder(db, folder or last_folder(database, archive_path(db)))
        page = write_digest(database, folder, topics, day=day, language=language)
        return page, deliver(database, send_to, language or "vi", topics, day) if send_to else ()


def deliver(
    database: Database, settings: DeliverySettings, language: Language, topics: TopicRegistry, day: date | None = None
) -> tuple[Delivery, ...]:
    """Send a day's briefing wherever it has not arrived. The caller holds the archive's lock.

    Without a `day` it is the latest, and the day before's goes first to those that it failed to reach.
    """
    if not settings.urls:
        deliveries.list_addresses(database, [])
        return ()
    from phanloai.briefing.sending import Parcel, read_addresses, send_all  # Apprise is slow to import

    @cache
    def briefing_of(day: date) -> Briefing:
        return read_briefing(database, day, language, topics)

    edition = editions.find_edition(database, day or editions.find_edition(database).day)
    today, yesterday = edition.day, edition.day - timedelta(1)
    groups = read_addresses(settings.urls, settings.timeout)
    deliveries.list_addresses(database, [one.key for group in groups for one in group])

    def days_due(address: str) -> list[date]:
        failed = not day and deliveries.has_failed(database, yesterday, address)
        earlier = [yesterday] if failed and briefing_of(yesterday).articles else []
        sent = deliveries.articles_sent(database, today, address)
        if (earlier or deliveries.articles_sent(database, yesterday, address)) and _repeats(database, edition):
            return earlier
        return [*earlier, today] if sent is None or (sent == 0 and _has_news(edition)) else earlier

    parcels = [[Parcel(one, briefing_of(due)) for one in group for due in days_due(one.key)] for group in groups]
    due = [parcel for group in parcels for parcel in group]
    deliveries.note_tries(database, [(briefing.day, to.key, to.name) for to, briefing in due])
    outcomes = {(to.key, today): Delivery(to.name, today) for group in groups for to in group}
    for (to, briefing), error in send_all(parcels, settings.timeout):
        articles = briefing.articles if edition.runs or briefing.day != today else 0
        deliveries.note_outcome(database, briefing.day, to.key, articles, error)
        outcomes[to.key, briefing.day] = Delivery(to.name, briefing.day, not error, error)
    return tuple(outcomes.values())


def _has_news(edition: editions.Edition) -> bool:
    return any(run.has_news for run in edition.runs)


def _repeats(database: Database, edition: editions.Edition) -> bool:
    """Whether all of its news is the evening before's, as after midnight, and there is no outage to tell of."""
    if not _has_news(edition) or any(run.has_news and run.moment.date() == edition.day for run in edition.runs):
        return False
    failed, tried = editions.failed_feeds(database, edition.runs[-1])
    return len(failed) < tried
