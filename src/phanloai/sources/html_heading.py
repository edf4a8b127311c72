"""Finding an article's headline and lead among a page's blocks."""

import re
from itertools import chain, islice

from phanloai.sources.html_blocks import HEADING_TAGS, HEADLINE_CHARACTERS, Block, look_alike
from phanloai.sources.html_body import find_body, find_teasers
from phanloai.sources.html_clutter import may_be_body
from phanloai.sources.html_titles import is_same_title, share_of_words, without_site_name
from phanloai.strings import tidy

_TITLE_CHARACTERS = 500
_RESEMBLING_SHARE = 0.6
_BLOCKS_BELOW_A_HEADLINE = 60
_BLOCKS_ABOVE_THE_TEXT = 4
_EXCERPT_CHARACTERS = 80
_LONGEST_LEAD = 800
_HOME = re.compile(r"/|(?:https?:)?//[^/]+/?")
_LEAD_NAMES = re.compile(r"sapo|chapeau|standfirst|summary|excerpt|description|(?<![a-z])(?:lead|intro)(?![a-z])")


def find_headline(blocks: list[Block], stated_title: str, known_title: str, description: str) -> int | None:
    """By the title that the page states, or the one by which it is known; failing those, by where the text starts."""
    headline = _stated_headline(blocks, stated_title[:_TITLE_CHARACTERS])
    if known_title and (headline is None or not is_same_title(blocks[headline].text, known_title)):
        known = _known_headline(blocks, known_title)
        headline = headline if known is None else known
    if headline is None or _is_site_name(blocks[headline].text, stated_title):
        above = _heading_above_text(blocks, stated_title, description)
        headline = headline if above is None else above
    return headline


def find_lead(blocks: list[Block], headline: int | None, description: str) -> int | None:
    """Among the first prose under the headline, that which repeats the description or is styled as a lead."""
    start = 0 if headline is None else headline + 1
    following = blocks[start : start + _BLOCKS_BELOW_A_HEADLINE]
    candidates = [
        (index, block)
        for index, block in enumerate(following, start)
        if len(block.text) > HEADLINE_CHARACTERS and not block.is_link
    ][:6]
    for index, block in candidates:
        if _is_excerpt(description, block.text):
            return index
    teasers = find_teasers(following)
    for index, block in candidates[:4]:
        if _is_named_lead(block) and block.is_prose and index - start not in teasers:
            return index
    return None


def is_first_paragraph(blocks: list[Block], lead: int, description: str) -> bool:
    """Whether the apparent lead is really the body's first paragraph, from which the site took its description."""
    block = blocks[lead]
    if len(block.text) > _LONGEST_LEAD:
        return True
    styled = _is_named_lead(block) or block.element.tag in HEADING_TAGS or _is_emphasised(block)
    if styled or block.text == description:
        return False
    below = blocks[lead + 1 : lead + _BLOCKS_BELOW_A_HEADLINE]
    text = (below[index] for index in set(may_be_body(below)) - find_teasers(below))
    following = [other for other in text if other.is_sentence and other.boilerplate is block.boilerplate]
    if not following:
        return len(block.text) > len(description) + HEADLINE_CHARACTERS
    return any(_is_set_alike(block, other) for other in following)


def _known_headline(blocks: list[Block], title: str) -> int | None:
    """The heading that has this `title`. In a list of articles it would be a link."""
    same = [index for index, block in enumerate(blocks) if _is_title(block) and is_same_title(block.text, title)]
    return min(same, key=lambda index: blocks[index].element.tag != "h1", default=None)


def _stated_headline(blocks: list[Block], stated_title: str) -> int | None:
    """An `h1` that resembles the stated title; else any line that does; else the first `h1` that is no logo."""
    headings = [index for index, block in enumerate(blocks) if block.element.tag == "h1" and not _is_logo(block)]
    for index in headings[:20]:
        text = blocks[index].text
        if share_of_words(text, stated_title) > _RESEMBLING_SHARE and 3 * len(text) > len(stated_title):
            return index
    for index, block in enumerate(blocks):
        if 2 * len(block.text) > len(stated_title) and stated_title.startswith(block.text) and not block.is_link:
            return index
    lesser = (index for index, block in enumerate(blocks) if _resembles_title(block, stated_title))
    linked = (index for index, block in enumerate(blocks) if _is_permalink(block, stated_title))
    return next(chain((index for index in headings if not blocks[index].is_link), lesser, linked), None)


def _heading_above_text(blocks: list[Block], stated_title: str, description: str) -> int | None:
    """The heading on top of the text, on a page whose stated title is the site's and says little of that text."""
    lead = find_lead(blocks, None, description)
    text = sorted([*([] if lead is None else [lead]), *find_body(blocks, None, lead)])
    start = next((index for index in text if index == lead or blocks[index].is_sentence), None)
    if start is None:
        return None
    above = range(max(0, start - _BLOCKS_ABOVE_THE_TEXT), start)
    titles = [index for index in above if _is_title(blocks[index]) and len(blocks[index].text) > HEADLINE_CHARACTERS]
    words = " ".join(blocks[index].text for index in text)
    fitting = start != lead and share_of_words(without_site_name(stated_title), words) > _RESEMBLING_SHARE
    return titles[0] if titles and not fitting else None


def _is_permalink(block: Block, stated_title: str) -> bool:
    """Whether this is a heading that links to its own page, as blogs have them."""
    heading = block.element.tag in HEADING_TAGS and block.is_headline_link and not _is_logo(block)
    return heading and stated_title.startswith(block.text)


def _is_logo(block: Block) -> bool:
    return block.link is not None and bool(_HOME.fullmatch(block.link.get("href")))


def _is_site_name(heading: str, stated_title: str) -> bool:
    return heading == stated_title.removeprefix(without_site_name(stated_title)).lstrip(" |–—-")


def _is_title(block: Block) -> bool:
    return block.boilerplate is None and _is_styled_as_title(block)


def _is_excerpt(description: str, text: str) -> bool:
    """Whether the description quotes the text, perhaps with keywords before or after the quotation."""
    description = description.rstrip(".… ")
    if not description:
        return False
    middle = max(0, len(description) - _EXCERPT_CHARACTERS // 2) // 2
    pieces = (description[:_EXCERPT_CHARACTERS], description[-_EXCERPT_CHARACTERS:])
    return any(piece in text for piece in (*pieces, description[middle : middle + _EXCERPT_CHARACTERS // 2]))


def _is_styled_as_title(block: Block) -> bool:
    element = block.element
    return not block.is_link and (element.tag in ("h1", "h2", "h3") or "title" in element.get("class", "").lower())


def _resembles_title(block: Block, stated_title: str) -> bool:
    styled = len(block.text) > HEADLINE_CHARACTERS and _is_styled_as_title(block)
    return styled and share_of_words(block.text, stated_title) > _RESEMBLING_SHARE


def _is_named_lead(block: Block) -> bool:
    """Whether its class calls it a lead, or that of a box around it alone does."""
    element, *around = block.nearest(2)
    named = [element, *(box for box in around if len(box) == 1)]
    return any(_LEAD_NAMES.search(each.get("class", "").lower()) for each in named)


def _is_emphasised(block: Block) -> bool:
    stressed = (
        tidy("".join(element.itertext())) for element in islice(block.element.iter("b", "strong", "em", "i"), 5)
    )
    return any(2 * len(text) > len(block.text) and text in block.text for text in stressed)


def _is_set_alike(block: Block, other: Block) -> bool:
    """Whether two blocks have the same style, in the same box or in boxes of one class."""
    element, box = block.element, block.element.getparent()
    if not look_alike(element, other.element) or element.get("style") != other.element.get("style"):
        return False
    other_box = other.element.getparent()
    return box is other_box or (bool(box.get("class")) and look_alike(box, other_box))
