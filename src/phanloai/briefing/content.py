"""What a briefing holds. Its page, its mail and its chat message all show this."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Language = Literal["vi", "en"]


@dataclass(frozen=True)
class Link:
    """One article. `url` is a web address, or empty."""

    article: int
    outlet: str
    title: str
    url: str
    is_reprint: bool = False


@dataclass(frozen=True)
class Story:
    """An event, under its best headline and lead. The article that has that headline is the first of the `links`."""

    id: int
    title: str
    lead: str
    links: tuple[Link, ...]
    outlets: int


@dataclass(frozen=True)
class Mention:
    """A story that has a subject, and the sentence that shows it."""

    story: Story
    sentence: str


@dataclass(frozen=True)
class SubjectNews:
    label: str
    name: str
    mentions: tuple[Mention, ...]


@dataclass(frozen=True)
class TopicNews:
    """The stories of a topic that are not among the main ones, the most widely covered first."""

    label: str | None
    name: str
    stories: tuple[Story, ...]


@dataclass(frozen=True)
class Rising:
    """A subject or a phrase that is in more of the day's articles than is `usual` in the past weeks."""

    name: str
    articles: int
    usual: float
    example: Link | None = None


@dataclass(frozen=True)
class Briefing:
    """`warnings` report failed feeds and missed runs. They and the names are in its `language`."""

    day: date
    language: Language
    articles: int
    warnings: tuple[str, ...]
    main_stories: tuple[Story, ...]
    subjects: tuple[SubjectNews, ...]
    topics: tuple[TopicNews, ...]
    rising: tuple[Rising, ...]
