"""Learning the model that a retraining proposes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from phanloai.errors import InputError
from phanloai.model.model import Model
from phanloai.model.topic_changes import drop_topics
from phanloai.model.training_hashes import has_learnt
from phanloai.model.updating import update
from phanloai.nightly.adoption import Comparison, OwnTopic, compare, harm, no_gain, topics_by
from phanloai.nightly.lineage import first_topics, starting_point, with_oldest_ancestor
from phanloai.nightly.retired_topics import without_retired
from phanloai.nightly.split import HELD_OUT_SHARE, split_examples
from phanloai.nightly.unsupplied_topics import doubted_by, filed_topics
from phanloai.store.archive import Database
from phanloai.store.reprints import reprinting
from phanloai.store.topics import meaning_in, with_own_topics
from phanloai.store.training_examples import Example, as_articles, read_examples, texts_of
from phanloai.topics import BUNDLED_TOPICS

FEWEST_HELD_OUT = 10
FEWEST_ARTICLES = round(FEWEST_HELD_OUT / HELD_OUT_SHARE)
_FEWEST_CROSS_CHECKED, _MOST_CROSS_CHECKED = 200, 4_000


@dataclass(frozen=True)
class Candidate:
    """A `model` made from `parent` by an update with `training`, and then the `filed` examples of own topics."""

    model: Model
    parent: Model
    training: list[Example]
    filed: list[Example]
    held_out: Comparison
    own_topics: dict[str, OwnTopic]
    refusal: str | None


class Material:
    """What an archive has to teach the `old` model. It is used within one snapshot of the archive."""

    def __init__(self, database: Database, old: Model, since: date | None) -> None:
        self._database, self._old, self.in_use = database, old, without_retired(old, database)
        self._topics = with_own_topics(database, old.registry())
        meaning, examples = meaning_in(database, self._topics), read_examples(database)
        for example in examples:  # oldest first, so that the oldest spells a topic that nobody else has
            example.topic = example.topic and meaning(example.topic)
        first = {meaning(topic) or topic for topic in first_topics(database, old)}
        self._filed = filed_topics(examples, first)
        named = [label for label in self._topics.own_names if label not in BUNDLED_TOPICS]
        self._own = list(dict.fromkeys([*self._filed, *(label for label in named if label in self.in_use.topics)]))
        self._corrected = {example: example.topic for example in examples if example.corrected}
        self._start, retained, self.seen = starting_point(database, old, examples, meaning, self._filed)
        start, *ancestors = map(self._plain, with_oldest_ancestor(database, self._start))
        self._plain_start = start
        self._skip_learnt(examples)
        split = split_examples(examples, [*start.topics, *self._filed], self.seen, retained, since)
        self.held_out, self.waiting, labelled = split.held_out, split.waiting, split.training + split.held_out
        self._doubted, self._claims = doubted_by(database, labelled, [start, *ancestors]), None
        if self._filed and len(examples) >= FEWEST_ARTICLES:
            from phanloai.nightly.claims import Claims  # scikit-learn is slow to import

            names = {label: self._topics.name(label) for label in self._filed}
            self._claims = Claims(database, examples, set(self.held_out), names, self.in_use)
        aside = self._doubted | (self._claims.doubted(labelled) if self._claims else {})
        others = [one for one in split.training if one.topic not in self._filed]
        self._training = [one for one in others if one not in aside]
        taught = self.seen.union(*(one.articles for one in split.training))
        leaked = reprinting(database, [one.articles[0] for one in self.held_out], taught)
        self._truth = {one: one.topic for one in self.held_out if one not in aside and one.articles[0] not in leaked}
        self.set_aside = dict(Counter(aside[one] for one in others if one in aside).most_common())

    def learn(self) -> Candidate | None:
        """None where there is nothing new. Raises InputError where there is too little to test on."""
        if self.seen and self._start is self._old and not (self._training or self._filed):
            return None
        self._check_enough()
        database, claims, truth = self._database, self._claims, self._truth
        parent, training, old, new = self._start, self._training, self._plain(self._old), self._updated(self._training)
        scores, filed = compare(database, old, new, truth), []
        is_gain = not {*new.topics} <= {*old.topics} or scores.is_better or self._is_confirmed(old, scores)
        is_gain &= len(self.held_out) >= FEWEST_HELD_OUT
        if claims:
            if not is_gain or harm(scores, (), self._topics.name):  # own topics need not wait for a better update
                parent, training, new, is_gain = self._old, [], old, False
            new, filed = claims.added_to(new), [one for one in claims.taught if one.topic in self._filed]
            scores = compare(database, self.in_use, new, truth)
            is_gain |= scores.is_better or claims.errors(new) < claims.errors(self.in_use)
        own = self._own_topics(new)
        refusal = harm(scores, own.values(), self._topics.name) or (None if is_gain else no_gain(scores))
        return Candidate(new, parent, training, filed, scores, own, refusal)

    def _plain(self, model: Model) -> Model:
        """Without the topics that are retired, or will be learnt afresh."""
        return drop_topics(without_retired(model, self._database), self._filed)

    def _skip_learnt(self, examples: Sequence[Example]) -> None:
        """Take the topic from each example that the model learnt elsewhere, as from an export of this archive."""
        new = [one for one in examples if one.topic not in (None, *self._filed) and self.seen.isdisjoint(one.articles)]
        learnt = has_learnt(self._start, as_articles(self._database, new))
        for example, is_learnt in zip(new, learnt, strict=True):
            if is_learnt:
                example.topic = None

    def _check_enough(self) -> None:
        """Own topics need only some other articles, with or without a topic, to be told from."""
        if not self._claims and (self._filed or len(self.held_out) < FEWEST_HELD_OUT):
            raise InputError(
                f"Too few articles to retrain: {len(self._training):,} to learn and {len(self.held_out)} to test on,"
                f" which takes {FEWEST_HELD_OUT}, or about {FEWEST_ARTICLES} in all. Correct more articles in"
                " `phanloai serve`, or give the feeds a topic and run again.",
                vietnamese=f"Chưa đủ bài để huấn luyện lại: cần khoảng {FEWEST_ARTICLES} bài đã có chủ đề."
                " Hãy duyệt thêm bài ở trang “Duyệt”, hoặc gán chủ đề cho các nguồn tin rồi chạy lại.",
                on_page=f"Too few articles to retrain: it takes about {FEWEST_ARTICLES} that have a topic. Review"
                " more articles under “Review”, or give the feeds a topic and run again.",
            )

    def _updated(self, training: Sequence[Example]) -> Model:
        if not training:
            return self._plain_start
        pairs = zip(texts_of(self._database, training), (one.topic for one in training), strict=True)
        return update(self._plain_start, pairs, topics=self._topics)

    def _is_confirmed(self, old: Model, scores: Comparison) -> bool:
        """Whether a gain that the held-out articles are too few to prove holds in two-fold cross-validation."""
        some = self._training[-_MOST_CROSS_CHECKED:]
        if scores.gain <= 0 or len(some) < _FEWEST_CROSS_CHECKED:
            return False
        earlier, later = some[: len(some) // 2], some[len(some) // 2 :]
        for learnt, scored in ((earlier, later), (later, earlier)):
            scores += compare(self._database, old, self._updated(learnt), {one: one.topic for one in scored})
        return scores.is_better

    def _own_topics(self, new: Model) -> dict[str, OwnTopic]:
        if not self._own:
            return {}
        owners = {one: one.topic for one in self.held_out}
        given = topics_by(self._database, self.in_use, self._doubted)
        owners |= {one: topic for one, topic in given.items() if topic not in self._filed}
        owners |= self._claims.claimed(self.held_out) if self._claims else {}
        truth = {one: topic for one, topic in (owners | self._corrected).items() if topic in self._own}
        scores, sizes = compare(self._database, self.in_use, new, truth), Counter(truth.values())
        return {
            label: OwnTopic(self._topics.name(label), sizes[label], scores.before[label], scores.after[label])
            for label in self._own
        }
