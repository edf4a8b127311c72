"""The labelled news that the bundled model and the figures come from. docs/model-card.md credits it."""

import lzma
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from operator import itemgetter
from pathlib import Path

import msgspec

DATA = Path(__file__).parents[2] / "shared" / "data"

OLDER_TOPICS = {
    "vntc10-train": {
        "Chinh tri Xa hoi": "thoi-su",
        "Khoa hoc": "khoa-hoc-cong-nghe",
        "Kinh doanh": "kinh-doanh",
        "Phap luat": "phap-luat",
        "Suc khoe": "suc-khoe",
        "The gioi": "the-gioi",
        "The thao": "the-thao",
        "Van hoa": "van-hoa-giai-tri",
    },
    "vntc27-train": {
        "Bat dong san": "bat-dong-san",
        "Du hoc": "giao-duc",
        "Du lich": "du-lich",
        "Gia dinh": "doi-song",
        "Giao duc": "giao-duc",
        "Loi song": "doi-song",
    },
}
"""The topics of VNTC's training splits that are modern topics too."""
OLDER_PER_TOPIC = 1_000


@dataclass(frozen=True)
class Row:
    id: str
    label: str
    """Empty where the article's section is none of the topics."""
    title: str
    lead: str
    body: str
    outlet: str
    source: str = ""
    """The crawl of `recent` that it came from."""
    subsection: str = ""
    date: str = ""

    @property
    def text(self) -> str:
        """Title, lead and body on lines of their own, as the product reads an article."""
        return "\n".join(filter(None, (self.title, self.lead, self.body)))

    @property
    def identity(self) -> str:
        """The same for an article's copies in several crawls."""
        return re.sub(r"\W+", "", (self.title or self.body[:200]).lower())

    @property
    def draw(self) -> int:
        """A fixed number, as good as random."""
        return zlib.crc32(self.id.encode())


def read(name: str, folder: Path = DATA) -> list[Row]:
    """A corpus such as vntc10-train, modern or recent."""
    with lzma.open(folder / f"{name}.jsonl.xz") as lines:
        records = [defaultdict(str, filter(itemgetter(1), msgspec.json.decode(line).items())) for line in lines]
    fields = itemgetter("id", "label", "title", "lead", "text")
    return [Row(*fields(one), _outlet(one), one["source"], one["subsection"], one["date"][:10]) for one in records]


def older_news(folder: Path = DATA) -> list[Row]:
    """A share of VNTC's training articles, under the modern topics' names. Their years make them one outlet."""
    chosen = []
    for name, topics in OLDER_TOPICS.items():
        rows = sorted(read(name, folder), key=lambda row: row.draw)
        for old, new in topics.items():
            some = [row for row in rows if row.label == old][:OLDER_PER_TOPIC]
            chosen += [replace(row, label=new, outlet="vntc") for row in some]
    return chosen


def _outlet(record: dict[str, str]) -> str:
    """One name for an outlet in every corpus."""
    if record["source"].startswith("vnexpress"):
        return "vnexpress"
    return record["outlet"].partition(".")[0]
