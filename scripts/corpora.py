"""The labelled news that the bundled model and the figures come from. docs/model-card.md credits it."""

import lzma
import zlib
from dataclasses import dataclass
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
_OLDER_OUTLETS = {"VNE": "vnexpress", "TN": "thanhnien"}


@dataclass(frozen=True)
class Row:
    id: str
    label: str
    text: str
    """With the title, where there is one, on its first line."""
    title: str
    outlet: str

    @property
    def draw(self) -> int:
        """A fixed number, as good as random."""
        return zlib.crc32(self.id.encode())


def read(name: str, folder: Path = DATA) -> list[Row]:
    """One of vntc10-train, vntc10-test, vntc27-train, vntc27-test and modern."""
    rows = []
    with lzma.open(folder / f"{name}.jsonl.xz") as lines:
        for record in map(msgspec.json.decode, lines):
            title = record.get("title") or ""
            text = f"{title}\n{record['text']}" if title else record["text"]
            rows.append(Row(record["id"], record["label"], text, title, record.get("outlet") or _outlet(record["id"])))
    return rows


def older_news(folder: Path = DATA) -> list[Row]:
    """A share of VNTC's training articles, under the modern topics' names."""
    chosen = []
    for name, topics in OLDER_TOPICS.items():
        rows = sorted(read(name, folder), key=lambda row: row.draw)
        for old, new in topics.items():
            some = [row for row in rows if row.label == old][:OLDER_PER_TOPIC]
            chosen += [Row(row.id, new, row.text, "", row.outlet) for row in some]
    return chosen


def _outlet(file_name: str) -> str:
    """VNTC's files are named TOPIC_OUTLET_…."""
    return _OLDER_OUTLETS.get(file_name.rpartition("/")[2].split("_")[1].strip(), "other")
