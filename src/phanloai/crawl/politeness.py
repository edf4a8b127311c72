"""How long the crawler waits for a host, and when it leaves one alone."""

LONGEST_WAIT = 60.0
"""Seconds that a run waits when a host asks. What must wait longer is left to a later run."""

LONGEST_PAUSE = 7 * 86400.0
"""Seconds for which a `Retry-After` is remembered."""

MAX_CONSECUTIVE_FAILURES = 10
"""Passing failures of one host's pages, after which its other pages are left to the next run."""

RUNS_PER_PAGE = 5
"""Runs that try a page before its transient failure counts as lasting."""

HOSTS_AT_ONCE = 24
