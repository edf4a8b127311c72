"""Which of the archive's articles a list shows."""

from dataclasses import dataclass
from datetime import date, timedelta

from phanloai.times import midnight, stamp

IS_IN_DAYS = "dated >= :start AND dated < :end"
"""An SQL condition. `span_of_days` gives its parameters."""


@dataclass(frozen=True)
class Filter:
    """An empty value matches every article."""

    topic: str = ""
    outlet: str = ""
    day: date | None = None
    search: str = ""
    subject: str = ""
    also: bool = False
    """Whether a list takes an article for its second topic too. Counts per topic go by the first alone."""
    by_story: bool = False
    """Whether a list has one row for a story. Counts are still of articles."""

    def parameters(self) -> dict[str, object]:
        """Its fields as a query's named parameters, with those of IS_IN_DAYS if it has a day."""
        return vars(self) | (span_of_days(self.day, self.day) if self.day else {})


def span_of_days(first: date, last: date) -> dict[str, str]:
    """The `start` of the `first` day and the `end` of the `last`, in Vietnam's time."""
    start, end = (stamp(midnight(day)) for day in (first, last + timedelta(1)))
    return {"start": start, "end": end}
