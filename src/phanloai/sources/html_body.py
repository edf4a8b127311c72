"""Finding an article's body among a page's blocks, by the shape of the page and no outlet's own selectors.

Each block of prose votes for the elements around it with its length. Votes count less above the headline, inside
boilerplate, in a list of teasers, and the more links lie between the headline and the block. The body is the prose
in the element with the most votes and in its look-alike siblings, and the sentences that lead up to it.
"""

from collections import Counter, defaultdict

from phanloai.sources.html_blocks import (
    HEADLINE_CHARACTERS,
    PARAGRAPH_TAGS,
    Block,
    Element,
    is_ambiguous,
    is_foreign,
    look_alike,
)
from phanloai.sources.html_clutter import may_be_body, may_be_imprint, without_clutter

_LEAST_VOTES = 50
_LINK_CHARACTERS_THAT_HALVE = 500
_SHARE_PAST_A_CONTAINER = 0.5
_SHARE_PAST_A_WRAPPER = 0.97  # an element around one paragraph alone
_BLOCKS_OF_A_PLAIN_PAGE = 8
_SHARE_OF_A_SECOND_PART = 0.3
_LINKS_IN_AN_OPENING = 5


def find_teasers(blocks: list[Block]) -> set[int]:
    """The positions of summaries of other articles: lone paragraphs in a small box with a linked headline."""
    substantial = [index for index, block in enumerate(blocks) if block.is_prose or block.is_headline_link]
    teasers = set()
    for before, index, after in zip(substantial, substantial[1:], [*substantial[2:], None], strict=False):
        if blocks[before].is_link and not blocks[index].is_link:
            box = _smallest_shared(blocks[before], blocks[index])
            if after is None or blocks[after].is_link or box not in blocks[after].nearest(8):
                teasers.add(index)
    return teasers


def find_body(blocks: list[Block], headline: int | None, lead: int | None) -> list[int]:
    """The positions of the body's blocks, given those of the headline and the lead. A video's page has none."""
    frame = {None, *(blocks[headline].ancestors() if headline is not None else ())}
    blocks = blocks[: _next_article(blocks, headline)]
    teasers = find_teasers(blocks)
    text = [index for index in may_be_body(blocks) if index not in (headline, lead)]
    if headline is not None:
        foreign = {box for box in {block.boilerplate for block in blocks} - frame if is_foreign(box)}
        text = [index for index in text if blocks[index].boilerplate not in foreign]
    body = _elect(blocks, text, headline, frame, teasers) or _below_lead(blocks, text, headline, lead)
    if body and headline is not None:
        body = _opening(blocks, set(text) - teasers, headline, body[0]) + body
    return without_clutter(blocks, body)


def _elect(
    blocks: list[Block], text: list[int], headline: int | None, frame: set[Element], teasers: set[int]
) -> list[int]:
    voters = {index for index in text if not may_be_imprint(blocks[index])}
    votes, held = _count_votes(blocks, voters, headline, frame, teasers)
    best = max(votes, key=votes.__getitem__, default=None)
    if best is None or votes[best] < _LEAST_VOTES:
        plain = len(blocks) < _BLOCKS_OF_A_PLAIN_PAGE
        return [
            index
            for index in text
            if plain and index > (-1 if headline is None else headline) and blocks[index].boilerplate in frame
        ]
    parts = {best, *(element for element in votes if _are_twins(element, best, held))}
    frame = {*frame, *parts, *best.iterancestors()}
    below = [index for index in text if headline is not None and index > headline and index not in teasers]
    beside = _paragraphs_beside(best, [blocks[index] for index in below], votes)
    inside = {element for part in parts for element in part.iter()} | beside
    start = headline if headline is not None and blocks[headline].element in inside else 0
    body = [
        index
        for index in text
        if index >= start
        and blocks[index].element in inside
        and blocks[index].boilerplate in frame
        and (index not in teasers or _containers(blocks[index])[0] in parts)
    ]
    near = (inside | {best.getnext()}) - frame
    return sorted(body + _folded(blocks, [index for index in below if blocks[index].boilerplate in near], body))


def _folded(blocks: list[Block], boxed: list[int], body: list[int]) -> list[int]:
    """Among the `boxed` blocks, a large part of the body that is folded under "read more" or named after adverts."""
    seen = {blocks[index].text for index in body}
    least = _SHARE_OF_A_SECOND_PART * sum(map(len, seen))
    boxes: dict[Element, list[int]] = defaultdict(list)
    for index in boxed:
        if blocks[index].text not in seen:
            boxes[blocks[index].boilerplate].append(index)
    found = []
    for box, part in boxes.items():
        sentences = [len(blocks[index].text) for index in part if blocks[index].is_sentence]
        if len(sentences) > 1 and sum(sentences) > least and is_ambiguous(box):
            found += part
    return found


def _paragraphs_beside(best: Element, blocks: list[Block], votes: dict[Element, float]) -> set[Element]:
    """The rest of a body that is only partly in `best`: the paragraphs next to it, or in a large box next to it."""
    parent = best.getparent()
    if parent is None or parent.tag in ("body", "html"):
        return set()
    styles = {(child.tag, child.get("class")) for child in best if child.get("class")}
    groups: dict[Element, list[Element]] = defaultdict(list)
    for block in blocks:
        if block.is_prose and (block.element.tag == "p" or (block.element.tag, block.element.get("class")) in styles):
            groups[block.element.getparent()].append(block.element)
    substantial = [
        box
        for box in (best.getprevious(), best.getnext())
        if len(groups[box]) > 1 and votes.get(box, 0) > _SHARE_OF_A_SECOND_PART * votes[best]
    ]
    return {paragraph for box in (parent, *substantial) for paragraph in groups[box]}


def _opening(blocks: list[Block], text: set[int], headline: int, start: int) -> list[int]:
    """The sentences between the headline and the body's `start`: key points, or paragraphs in a box of their own."""
    frame = {None, *blocks[headline].ancestors(), *blocks[start].ancestors()}
    between = [index for index in range(headline + 1, start) if blocks[index].boilerplate in frame]
    if sum(blocks[index].is_headline_link for index in between) > _LINKS_IN_AN_OPENING:
        return []
    return [index for index in between if index in text and _is_statement(blocks[index])]


def _is_statement(block: Block) -> bool:
    """Whether it is a sentence or a key point, which needs no full stop."""
    return (block.is_sentence or (block.is_prose and block.is_bullet and not block.linked)) and not block.is_caption


def _below_lead(blocks: list[Block], text: list[int], headline: int | None, lead: int | None) -> list[int]:
    """For a short article that has fewer votes than its teasers: the paragraphs below its lead, up to a link."""
    if headline is None or lead is None or lead >= len(blocks):
        return []
    box = _smallest_shared(blocks[headline], blocks[lead])
    end = next((index for index in range(lead, len(blocks)) if blocks[index].is_headline_link), len(blocks))
    near = (index for index in text if lead < index < end and blocks[index].boilerplate is blocks[lead].boilerplate)
    return [index for index in near if blocks[index].is_sentence and box in blocks[index].nearest(4)]


def _next_article(blocks: list[Block], headline: int | None) -> int | None:
    """Where an endless page goes on to another article: at a headline in a box like the first one's."""
    if headline is None or (box := blocks[headline].element.getparent()) is None:
        return None
    for index in range(headline + 1, len(blocks)):
        if blocks[index].element.tag == "h1" and blocks[index].text != blocks[headline].text:
            other = blocks[index].element.getparent()
            if other is not box and look_alike(other, box) and (box.get("class") or box.tag != "div"):
                return index
    return None


def _count_votes(
    blocks: list[Block], voters: set[int], headline: int | None, frame: set[Element], teasers: set[int]
) -> tuple[dict[Element, float], Counter[Element]]:
    """The votes for each element, and how many of the voting blocks it holds."""
    ballots = []
    links_passed = 0
    for index, block in enumerate(blocks):
        above = headline is not None and index < headline
        if block.is_link and not above and headline is not None and block.boilerplate in frame:
            links_passed += len(block.text)
        if index in voters and len(block.text) >= HEADLINE_CHARACTERS:
            vote = (len(block.text) - block.linked) / (1 + links_passed / _LINK_CHARACTERS_THAT_HALVE)
            doubtful = above or index in teasers or block.boilerplate not in frame
            ballots.append((_containers(block), vote / 10 if doubtful else vote))
    held = Counter(element for containers, _ in ballots for element in containers)
    votes: dict[Element, float] = defaultdict(float)
    for containers, vote in ballots:
        for element in containers:
            votes[element] += vote * (2 if element.get("itemprop") == "articleBody" else 1)
            vote *= _SHARE_PAST_A_WRAPPER if held[element] == 1 else _SHARE_PAST_A_CONTAINER
    return votes, held


def _containers(block: Block) -> list[Element]:
    """The nearest elements around a block, past its own paragraph or list."""
    around = block.nearest(10)
    while len(around) > 1 and around[0].tag in PARAGRAPH_TAGS:
        del around[0]
    return around


def _smallest_shared(first: Block, second: Block) -> Element | None:
    around = first.nearest(8)
    return next((element for element in second.nearest(8) if element in around), None)


def _are_twins(element: Element, best: Element, held: Counter[Element]) -> bool:
    """Whether two elements are parts of one body that pictures or advertisements have cut up."""
    if not look_alike(element, best):
        return False
    parent, other = element.getparent(), best.getparent()
    if parent is None or other is None:
        return False
    if not best.get("class"):
        return parent is other and best.tag == "section"
    return parent.getparent() is other.getparent() or _past_wrappers(element, held) is _past_wrappers(best, held)


def _past_wrappers(element: Element, held: Counter[Element]) -> Element:
    """The nearest element around this one that holds other text too."""
    return next((box for box in element.iterancestors() if held[box] != held[element]), element)
