"""Finding an article's body among a page's blocks, by the shape of the page and no outlet's own selectors.

Each block of prose votes for the elements around it with its length. Votes count less above the headline, inside
boilerplate, in a list of teasers, and the more links lie between the headline and the block. The body is the prose
in the element with the most votes, and in that element's twins.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from phanloai.sources.html_blocks import Block, Element, is_foreign

PROSE_CHARACTERS = 40
HEADLINE_CHARACTERS = 20
_LEAST_VOTES = 50
_LINK_CHARACTERS_THAT_HALVE = 500
_PARAGRAPH_TAGS = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ul", "ol", "blockquote", "pre"})
_SHARE_PAST_A_CONTAINER = 0.5
_SHARE_PAST_A_WRAPPER = 0.97  # an element around one paragraph alone
_BLOCKS_OF_A_PLAIN_PAGE = 8
_SHARE_OF_A_SECOND_PART = 0.3
_POINTER = re.compile(
    r"\W*(?:(?:mời (?:bạn |độc giả )?)?(?:xem|đọc|tham khảo) (?:thêm|tiếp|ngay)|có thể bạn (?:cũng )?quan tâm"
    r"|(?:tin|bài|bài viết) liên quan|read (?:more|also)|see also|related)[^:]{0,15}:|>>",
    re.IGNORECASE,
)
_IMPRINT = re.compile(
    r"©|copyright\b|all rights reserved|(?:cơ quan chủ quản|(?:phó )?tổng biên tập|chịu trách nhiệm nội dung) ?:"
    r"|giấy phép (?:số|xuất bản|hoạt động báo)|bản quyền thuộc về|(?:® ?)?cấm sao chép",
    re.IGNORECASE,
)


def ancestors(block: Block) -> Iterator[Element]:
    """The elements around a block, from the inside out."""
    path = block.path
    while path:
        element, path = path
        yield element


def is_prose(block: Block) -> bool:
    return len(block.text) >= PROSE_CHARACTERS and not block.is_link


def is_headline_link(block: Block) -> bool:
    return len(block.text) >= HEADLINE_CHARACTERS and block.is_link


def find_teasers(blocks: list[Block]) -> set[int]:
    """The positions of summaries of other articles: lone paragraphs in a small box with a linked headline."""
    weighty = [index for index, block in enumerate(blocks) if is_prose(block) or is_headline_link(block)]
    teasers = set()
    for before, index, after in zip(weighty, weighty[1:], [*weighty[2:], None], strict=False):
        if blocks[before].is_link and not blocks[index].is_link:
            box = _smallest_shared(blocks[before], blocks[index])
            if after is None or blocks[after].is_link or box not in _nearest(blocks[after], 8):
                teasers.add(index)
    return teasers


def find_body(blocks: list[Block], headline: int | None, lead: int | None) -> list[int]:
    """The positions of the body's blocks, given those of the headline and the lead. A video's page has none."""
    frame = {None, *(ancestors(blocks[headline]) if headline is not None else ())}
    blocks = blocks[: _next_article(blocks, headline)]
    teasers = find_teasers(blocks)
    text = [index for index, block in enumerate(blocks) if index not in (headline, lead) and _may_be_body(block)]
    if headline is not None:
        foreign = {box for box in {block.boilerplate for block in blocks} - frame if is_foreign(box)}
        text = [index for index in text if blocks[index].boilerplate not in foreign]
    return _elect(blocks, text, headline, frame, teasers) or _below_lead(blocks, text, headline, lead)


def _elect(
    blocks: list[Block], text: list[int], headline: int | None, frame: set[Element], teasers: set[int]
) -> list[int]:
    votes = _count_votes(blocks, set(text), headline, frame, teasers)
    best = max(votes, key=votes.__getitem__, default=None)
    if best is None or votes[best] < _LEAST_VOTES:
        plain = len(blocks) < _BLOCKS_OF_A_PLAIN_PAGE
        return [
            index
            for index in text
            if plain and index > (-1 if headline is None else headline) and blocks[index].boilerplate in frame
        ]
    parts = {best, *(element for element in votes if _are_twins(element, best))}
    frame.update(parts, best.iterancestors())
    below = [index for index in text if headline is not None and index > headline and index not in teasers]
    beside = _paragraphs_beside(best, [blocks[index] for index in below], votes)
    inside = {element for part in parts for element in part.iter()} | beside
    start = headline if headline is not None and blocks[headline].path[0] in inside else 0
    return [
        index
        for index in text
        if index >= start
        and blocks[index].path[0] in inside
        and blocks[index].boilerplate in frame
        and (index not in teasers or _containers(blocks[index])[0] in parts)
    ]


def _paragraphs_beside(best: Element, blocks: list[Block], votes: dict[Element, float]) -> set[Element]:
    """The rest of a body that is grouped in part: paragraphs next to `best`, or in a weighty box next to it."""
    parent = best.getparent()
    if parent is None or parent.tag in ("body", "html"):
        return set()
    groups: dict[Element, list[Element]] = defaultdict(list)
    for block in blocks:
        if block.path[0].tag == "p" and is_prose(block):
            groups[block.path[0].getparent()].append(block.path[0])
    weighty = [
        box
        for box in (best.getprevious(), best.getnext())
        if len(groups[box]) > 1 and votes.get(box, 0) > _SHARE_OF_A_SECOND_PART * votes[best]
    ]
    return {paragraph for box in (parent, *weighty) for paragraph in groups[box]}


def _below_lead(blocks: list[Block], text: list[int], headline: int | None, lead: int | None) -> list[int]:
    """A brief that the teasers around it outvote: the paragraphs in the box of its headline and lead, up to a link."""
    if headline is None or lead is None or lead >= len(blocks):
        return []
    box = _smallest_shared(blocks[headline], blocks[lead])
    end = next((index for index in range(lead, len(blocks)) if is_headline_link(blocks[index])), len(blocks))
    near = (index for index in text if lead < index < end and blocks[index].boilerplate is blocks[lead].boilerplate)
    return [index for index in near if _is_sentence(blocks[index]) and box in _nearest(blocks[index], 4)]


def _is_sentence(block: Block) -> bool:
    return is_prose(block) and block.text.endswith((".", "!", "?", "…", '"', "”"))


def _may_be_body(block: Block) -> bool:
    if block.linked and len(block.text) - block.linked < PROSE_CHARACTERS and _POINTER.match(block.text):
        return False
    return not (block.is_link or (len(block.text) < 400 and _IMPRINT.match(block.text)))


def _next_article(blocks: list[Block], headline: int | None) -> int | None:
    """Where an endless page goes on to another article: at a headline in a box like the first one's."""
    if headline is None or (box := blocks[headline].path[0].getparent()) is None:
        return None
    for index in range(headline + 1, len(blocks)):
        if blocks[index].path[0].tag == "h1" and blocks[index].text != blocks[headline].text:
            other = blocks[index].path[0].getparent()
            if other is not box and _look_alike(other, box) and (box.get("class") or box.tag != "div"):
                return index
    return None


def _count_votes(
    blocks: list[Block], voters: set[int], headline: int | None, frame: set[Element], teasers: set[int]
) -> dict[Element, float]:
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
    return votes


def _nearest(block: Block, count: int) -> list[Element]:
    return [element for _, element in zip(range(count), ancestors(block), strict=False)]


def _containers(block: Block) -> list[Element]:
    """The nearest elements around a block, past its own paragraph or list."""
    around = _nearest(block, 10)
    while len(around) > 1 and around[0].tag in _PARAGRAPH_TAGS:
        del around[0]
    return around


def _look_alike(element: Element, other: Element) -> bool:
    return element.tag == other.tag and element.get("class") == other.get("class")


def _smallest_shared(first: Block, second: Block) -> Element | None:
    around = _nearest(first, 8)
    return next((element for element in _nearest(second, 8) if element in around), None)


def _are_twins(element: Element, best: Element) -> bool:
    """Whether two elements are parts of one body that pictures or advertisements have cut up."""
    if not _look_alike(element, best):
        return False
    parent, other = element.getparent(), best.getparent()
    if parent is None or other is None:
        return False
    if not best.get("class"):
        return parent is other and best.tag == "section"
    return parent is other or parent.getparent() is other.getparent()
