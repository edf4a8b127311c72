"""Topics over time, as the geometry of stacked bars. A day is one unit wide, and the tallest is 100 high."""

from collections import defaultdict
from typing import NamedTuple

DAYS = 30


class Chart(NamedTuple):
    paths: dict[str, str]
    """An SVG path per topic."""
    totals: dict[str, int]
    """Per day."""
    highest: int


def chart(days: dict[str, dict[str, int]]) -> Chart:
    totals = {day: sum(topics.values()) for day, topics in days.items()}
    highest = max(totals.values(), default=0)
    bars: dict[str, list[str]] = defaultdict(list)
    for place, topics in enumerate(days.values()):
        top = 100.0
        for topic, articles in topics.items():
            height = 100 * articles / (highest or 1)
            top -= height
            bars[topic].append(f"M{place}.1 {top:.1f}h.8v{height:.1f}h-.8z")
    return Chart({topic: "".join(parts) for topic, parts in bars.items()}, totals, highest)
