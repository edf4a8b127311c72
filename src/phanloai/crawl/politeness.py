"""How long the crawler waits for a host, when it leaves one alone, and which pages it asks for again."""

from datetime import timedelta

from phanloai.crawl.failure import Failure, Postponed

LONGEST_WAIT = 60.0
"""Seconds that a run waits when a host asks. What must wait longer is left to a later run."""

LONGEST_PAUSE = 7 * 86400.0
"""Seconds for which a `Retry-After` is remembered."""

HOSTS_AT_ONCE = 24

MAX_CONSECUTIVE_FAILURES = 5
"""After this many failures in a row, a host's other pages are left to the next run. See `Backoff`."""

NOT_FOUND_CAUSES = frozenset({"HTTP 404", "HTTP 410"})
MISSING_CAUSES = NOT_FOUND_CAUSES | {"gone", "section page"}
"""The article has most likely been deleted. But bans, outages and caches that lag behind the feed look the same."""

OWN_FAULTS = frozenset({"bad certificate", "bad proxy"})
"""The user can fix these, and their messages say how."""

_FINAL_CAUSES = frozenset({"not a web page", "forbidden by robots.txt", "private address", "bad link", "too large"})
_MOST_TOLERATED = 25
_MOST_TRIES, _MOST_DAYS_TRIED, _MOST_NIGHTS = 10, 7, 60


def is_final(failure: Failure) -> bool:
    """Whether a failure is permanent and caused by the page itself. Any other may be a ban or an outage."""
    return failure.cause in _FINAL_CAUSES and not failure.transient


def is_a_try(failure: Failure) -> bool:
    """Whether a failure counts as a try: the request for the page was really sent."""
    return not isinstance(failure, Postponed) and failure.cause not in OWN_FAULTS


def should_give_up(failure: Failure, tries: int, runs: int, waited: timedelta) -> bool:
    """Whether to give up a page. Both runs and days must pass, so hourly runs or a wrong clock cannot rush it."""
    tried_enough = tries >= _MOST_TRIES and waited.days >= _MOST_DAYS_TRIED
    return is_final(failure) or tried_enough or min(runs, waited.days) >= _MOST_NIGHTS


class Backoff:
    """Tells from the outcomes of one host's pages when to leave it alone for the rest of the run.

    A host that serves a page after a failure has shown that some of its pages just fail, as behind a paywall. Each
    such failure allows it one more in a row.
    """

    def __init__(self) -> None:
        self._in_a_row, self._tolerated = 0, MAX_CONSECUTIVE_FAILURES

    @property
    def is_due(self) -> bool:
        return self._in_a_row >= self._tolerated

    def note(self, outcome: object) -> None:
        if not isinstance(outcome, Failure):
            self._in_a_row, self._tolerated = 0, min(self._tolerated + self._in_a_row, _MOST_TOLERATED)
        elif not (isinstance(outcome, Postponed) or is_final(outcome) or outcome.cause in NOT_FOUND_CAUSES):
            self._in_a_row += 1
