"""What a briefing warns of: failed feeds, and runs that did not happen."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from phanloai.crawl.urls import outlet_of
from phanloai.output.language import Wording
from phanloai.store.archive import Database
from phanloai.store.editions import Edition, failed_feeds
from phanloai.times import VIETNAM

_OVERDUE = timedelta(hours=26)
_MOST_OUTLETS = 8


def notices(database: Database, edition: Edition, articles: int, is_latest: bool, wording: Wording) -> Iterator[str]:
    last, previous, say = edition.last_run, edition.previous, wording.say
    if not last:
        yield say("Ngày này không có lần chạy nào.", "No run happened on this day.")
        if articles:
            yield say("Đây là những bài trong ngày được lấy về lúc khác.", "Its articles were fetched at other times.")
        return
    if is_latest and datetime.now(VIETNAM) - last.moment > _OVERDUE:
        since = f"{last.moment:%H:%M %d/%m/%Y}"
        yield say(f"Không có lần chạy nào kể từ {since}.", f"No run has happened since {since}.")
    if edition.later:
        day = f"{edition.runs[-1].moment:%d/%m/%Y}"
        yield say(
            f"Lần chạy mới nhất không có bài mới. Đây là tin của ngày {day}.",
            f"The last run brought no new article. This is the news of {day}.",
        )
    if previous and (edition.runs[0].moment.date() - previous.moment.date()).days > 1:
        day = f"{previous.moment:%d/%m/%Y}"
        yield say(
            f"Hôm trước không có lần chạy nào. Đây là những bài còn lấy được kể từ ngày {day}.",
            f"No run happened the day before. This is what the feeds still had of the news since {day}.",
        )
    failed, tried = failed_feeds(database, last)
    if failed:
        outlets = _outlets(failed)
        yield say(
            f"Không đọc được {len(failed)} trong {tried} nguồn tin, nên có thể thiếu bài: {outlets}.",
            f"{len(failed)} of {tried} feeds could not be read, so articles may be missing: {outlets}.",
        )


def _outlets(feeds: list[str]) -> str:
    """The feeds' outlets. The rest of an address is not shown, as it may hold a secret."""
    outlets = Counter(outlet_of(url).rpartition("@")[2] for url in feeds).most_common()
    names = [f"{outlet} ({count})" if count > 1 else outlet for outlet, count in outlets]
    return ", ".join(names[:_MOST_OUTLETS]) + (", …" if len(names) > _MOST_OUTLETS else "")
