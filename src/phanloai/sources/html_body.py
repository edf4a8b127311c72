"""Finding an article's body among a page's blocks, by the shape of the page and no outlet's own selectors.

Each block of prose votes for the elements around it with its length. Votes count less above the headline, inside
furniture, in a list of teasers, and the more links lie between the headline and the block. The body is the prose
in the element with the most votes, and in that element's twins.
"""

from collections import defaultdict
from collections.abc import Iterator

from phanloai.sources.html_blocks import Block, Element

PROSE_CHARACTERS = 40
HEADLINE_CHARACTERS = 20
_LEAST_VOTES = 50
_LINK_CHARACTERS_THAT_HALVE = 500
_PARAGRAPH_TAGS = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ul", "ol", "blockquote", "pre"})
_SHARES = (1.0, 0.5, 0.3, 0.2)  # of a block's vote, for its container and that container's ancestors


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


def find_body(blocks: list[Block], headline: int | None, lead: int | None) -> list[Block]:
    """The body's blocks, given the positions of the headline and the lead. Empty where the page has no body."""
    frame = {None, *(ancestors(blocks[headline]) if headline is not None else ())}
    teasers = find_teasers(blocks)
    votes = _count_votes(blocks, headline, {lead, headline}, frame, teasers)
    best = max(votes, key=votes.__getitem__, default=None)
    if best is None or votes[best] < _LEAST_VOTES:
        return []
    parts = {best, *(element for element in votes if _are_twins(element, best))}
    frame.update(parts, best.iterancestors())
    inside = {element for part in parts for element in part.iter()}
    start = headline + 1 if headline is not None and blocks[headline].path[0] in inside else 0
    return [
        block
        for index, block in enumerate(blocks[start:], start)
        if block.path[0] in inside
        and block.furniture in frame
        and not block.is_link
        and index != lead
        and (index not in teasers or _containers(block)[0] in parts)
    ]


def _count_votes(
    blocks: list[Block], headline: int | None, silent: set[int | None], frame: set[Element], teasers: set[int]
) -> dict[Element, float]:
    votes: dict[Element, float] = defaultdict(float)
    links_passed = 0
    for index, block in enumerate(blocks):
        above = headline is not None and index < headline
        if block.is_link and not above and headline is not None and block.furniture in frame:
            links_passed += len(block.text)
        if len(block.text) < HEADLINE_CHARACTERS or block.is_link or index in silent:
            continue
        vote = (len(block.text) - block.linked) / (1 + links_passed / _LINK_CHARACTERS_THAT_HALVE)
        if above or index in teasers or block.furniture not in frame:
            vote /= 10
        for share, element in zip(_SHARES, _containers(block), strict=False):
            votes[element] += vote * share * (2 if element.get("itemprop") == "articleBody" else 1)
    return votes


def _nearest(block: Block, count: int) -> list[Element]:
    return [element for _, element in zip(range(count), ancestors(block), strict=False)]


def _containers(block: Block) -> list[Element]:
    """The nearest elements around a block, past those that hold one paragraph: a `p`, or a `div` used as one."""
    around = _nearest(block, 8)
    while len(around) > 1 and (around[0].tag in _PARAGRAPH_TAGS or _holds_one_line(around[0])):
        del around[0]
    return around


def _holds_one_line(element: Element) -> bool:
    return element.tag == "div" and next(element.iterdescendants("br", "p", "div"), None) is None


def _smallest_shared(first: Block, second: Block) -> Element | None:
    around = _nearest(first, 8)
    return next((element for element in _nearest(second, 8) if element in around), None)


def _are_twins(element: Element, best: Element) -> bool:
    """Whether two elements are parts of one body that pictures or advertisements have cut up."""
    if element.tag != best.tag or element.get("class") != best.get("class"):
        return False
    parent, other = element.getparent(), best.getparent()
    if parent is None or other is None:
        return False
    if not best.get("class"):
        return parent is other and best.tag == "section"
    return parent is other or parent.getparent() is other.getparent()
