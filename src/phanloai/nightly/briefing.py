"""A day's briefing, from the archive."""

from collections import defaultdict
from datetime import date

from phanloai.briefing import rising
from phanloai.briefing.content import Briefing, Language, Mention, Story, SubjectNews, TopicNews
from phanloai.briefing.notices import notices
from phanloai.briefing.ranking import Covered, main_stories, rank_stories, story_of
from phanloai.briefing.sentences import matching_sentences
from phanloai.nightly.stories import give_stories
from phanloai.output.language import Wording
from phanloai.sources.article import Article
from phanloai.store import editions, subjects
from phanloai.store.archive import Database
from phanloai.store.texts import articles_numbered
from phanloai.store.topics import with_own_topics
from phanloai.stories.vectors import OPENING_CHARACTERS
from phanloai.topics import BUNDLED_TOPICS, TopicRegistry

_TOPIC_ORDER = {label: place for place, label in enumerate(BUNDLED_TOPICS)}


def read_briefing(
    database: Database,
    day: date | None = None,
    language: Language = "vi",
    model: TopicRegistry | None = None,
    after: int | None = None,
) -> Briefing:
    """The briefing of a day, or else the latest. `model` has the names of a model's own topics.

    `after` is the last run whose news the reader has already received. Articles with no story yet are given one.
    """
    edition = editions.find_edition(database, day, after)
    numbers = editions.articles_of(database, edition)
    give_stories(database, numbers)
    articles = editions.read_articles(database, numbers, OPENING_CHARACTERS)
    ranked, vectors = rank_stories(articles)
    main, rest = main_stories(ranked, vectors)
    known = subjects.subject_registry(database)
    names = {label: known.name(label, language) for label in known}
    past = editions.past_headlines(database, edition.day, rising.PAST_DAYS, numbers, rising.PAST_ARTICLES)
    return Briefing(
        day=edition.day,
        language=language,
        articles=len(articles),
        warnings=tuple(notices(database, edition, len(articles), day is None, Wording(language))),
        main_stories=tuple(main),
        subjects=_followed_subjects(database, ranked, names),
        topics=_topics(rest, with_own_topics(database, model or TopicRegistry()), language),
        rising=rising.find_rising(articles, past, names),
    )


def _followed_subjects(database: Database, ranked: list[Covered], names: dict[str, str]) -> tuple[SubjectNews, ...]:
    """A story shows only its articles that have the subject. Stories with the subject in the headline come first."""
    found, scorers = [], dict(subjects.scorers_in_use(database))
    for label in filter(set(subjects.own_subjects(database)).__contains__, names):
        holding = ([one for one in covered.articles if label in one["subjects"]] for covered in ranked)
        stories = sorted(map(story_of, filter(None, holding)), key=lambda story: -story.outlets)
        texts = articles_numbered(database, (story.links[0].article for story in stories))
        own = subjects.decode_scorers(scorers.get(label))
        matching = matching_sentences(texts, own)
        sentences = {text.id: sentence for text, sentence in zip(texts, matching, strict=True)}
        headlines = matching_sentences([Article("", "", story.title) for story in stories], own)
        leading_first = sorted(zip(stories, headlines, strict=True), key=lambda pair: not pair[1])
        mentions = tuple(Mention(story, sentences.get(story.links[0].article, "")) for story, _ in leading_first)
        found.append(SubjectNews(label, names[label], mentions))
    return tuple(found)


def _topics(ranked: list[Covered], topics: TopicRegistry, language: Language) -> tuple[TopicNews, ...]:
    stories: dict[str | None, list[Story]] = defaultdict(list)
    for covered in ranked:
        stories[covered.topic].append(covered.story)
    labels = sorted(stories, key=lambda label: (not label, _TOPIC_ORDER.get(label or "", len(_TOPIC_ORDER)), label))
    unlabelled = Wording(language).say("Chưa phân loại", "No topic")
    return tuple(
        TopicNews(label, topics.name(label, language) if label else unlabelled, tuple(stories[label]))
        for label in labels
    )
