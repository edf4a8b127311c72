"""Telling an article from a section page, a "not found" page and a script challenge."""

import re
from bisect import bisect
from enum import StrEnum
from itertools import pairwise

from phanloai.sources.html_blocks import HEADING_TAGS, Block
from phanloai.sources.html_body import find_teasers
from phanloai.sources.html_titles import (
    contains_phrase,
    is_same_title,
    is_sentence,
    is_short,
    share_of_words,
    without_site_name,
)

SHORT_BODY = 600
"""Characters. An error page may have this much text. A longer one is recognised by its markup alone."""

_MESSAGE_CHARACTERS = 200
_BRIEF_CHARACTERS = 100
_WORDS_OF_A_TOPIC = 2
_DESCRIBED_SHARE = 0.6
_FEW_PICTURES = 3
_MANY_TEASERS = 5
_FEW_LINKS = 3
_MANY_LINKS = 12
_LEAST_TEXT = 200
_LONG_BODY = 6000  # more than a section page says about itself
_SECTION_TITLE = re.compile(r"\b(?:tin tức|tin nhanh|tin nóng|tin mới|chuyên mục|latest news)\b", re.IGNORECASE)
_THING = r"(?:trang|bài viết|bài báo|tin bài|nội dung|đường dẫn|liên kết|địa chỉ|url)"
_NOT_FOUND = re.compile(
    r"^\W*(?:(?:lỗi|error|trang|page)\W+)?(?:404|410)(?:\s*$|\s*[|:.!–—-]|\s+(?:error|page|not|không))"
    r"|\bnot found\b|\bpage (?:does not|doesn't) exist|\bno longer available|\bpage can.?(?:no)?t be found"
    rf"|không (?:thể )?(?:tìm (?:thấy|được)|tồn tại) {_THING}(?! (?:sức|phục|trại|thiết|bị))"
    rf"|{_THING}\b.{{0,50}}(?:không (?:còn )?(?:tồn tại|khả dụng)|không (?:được )?tìm thấy|bị (?:xóa|xoá|gỡ))"
)
_CHALLENGE = re.compile(
    r"just a moment|attention required|checking your browser|access denied|are you a (?:human|robot)|captcha"
    r"|verify(?:ing)? (?:that )?you are|enable javascript|(?:bật|kích hoạt) javascript|kiểm tra trình duyệt"
    r"|không phải (?:là )?(?:người máy|robot)|truy cập bị từ chối"
)


class Kind(StrEnum):
    """What a page is. Each value reads as the end of "The page is …"."""

    ARTICLE = "an article"
    SECTION = "a section page"
    NOT_FOUND = 'a "not found" page'
    CHALLENGE = "a script challenge"


def is_known(blocks: list[Block], headline: int | None, lead: str, known_title: str) -> bool:
    """Whether the title by which a page is known is its headline, or its headline with more words.

    A section's name is part of many titles. So a short headline needs a lead with the title's other words, or pictures.
    """
    if headline is None or not known_title:
        return False
    text = blocks[headline].text
    if is_same_title(text, known_title):
        return True
    if not contains_phrase(known_title, text) or _SECTION_TITLE.search(text):
        return False
    if is_sentence(text) or _heads_pictures(blocks, headline):
        return True
    described = share_of_words(known_title, f"{text} {lead}") > _DESCRIBED_SHARE and not _SECTION_TITLE.search(lead)
    return described and len(text.split()) > _WORDS_OF_A_TOPIC


def error_kind(
    titles: list[str], blocks: list[Block], body: str, declared: bool, known_title: str, known: bool
) -> Kind | None:
    """Look for an error message in the titles and the first lines. A line that is `known_title` does not count.

    A page that is `known` by its title is an error page only if it says next to nothing but the message.
    """
    if known and len(body) >= _BRIEF_CHARACTERS:
        return None
    lines = [title for title in titles if len(body) < SHORT_BODY or not (declared or is_sentence(title))]
    if not declared and (len(body) < SHORT_BODY or not is_sentence(titles[0])):
        lines += body.split("\n")[:3]
        lines += [block.text for block in blocks if block.boilerplate is None and not block.is_link][:4]
    lines = [line for line in lines if len(line) < _MESSAGE_CHARACTERS and not is_same_title(line, known_title)]
    is_trusted = known or (declared and bool(body))
    for kind, pattern in ((Kind.NOT_FOUND, _NOT_FOUND), (Kind.CHALLENGE, _CHALLENGE)):
        for line in lines:
            found = pattern.search(line.lower())
            if found and (not is_trusted or 2 * len(found[0]) > len(without_site_name(line))):
                return kind
    return None


def is_section(blocks: list[Block], headline: int | None, lead: int | None, body: list[int]) -> bool:
    """A section page lists headlines: all through its text, before any text, or with next to no text beside them."""
    nameless = headline is None or _is_name(blocks[headline].text, "" if lead is None else blocks[lead].text)
    if _is_list_of_summaries(blocks, body, nameless):
        return True
    links = [index for index, block in enumerate(blocks) if block.is_headline_link and index > (headline or 0)]
    teasers = [index for index in find_teasers(blocks) if blocks[index].boilerplate is None]
    introduced = headline is not None and lead is not None and not (links and links[0] < lead)
    if introduced and not nameless:
        return False
    length = sum(len(blocks[index].text) for index in body)
    start = body[0] if body else len(blocks)
    links_above = bisect(links, start)
    if length >= SHORT_BODY:
        teasers_above = sum(headline is not None and headline < index < start for index in teasers)
        listing = teasers_above >= _MANY_TEASERS or (links_above >= _MANY_LINKS and not introduced)
        return nameless and listing and length < _LONG_BODY
    if nameless and links_above >= _FEW_LINKS:
        return True
    many = len(teasers) >= _MANY_TEASERS or sum(blocks[index].boilerplate is None for index in links) >= _MANY_LINKS
    return many and length < _LEAST_TEXT


def _is_list_of_summaries(blocks: list[Block], body: list[int], nameless: bool) -> bool:
    """Whether linked headlines cut the text into many short pieces.

    Under a true headline, links among the paragraphs of one box only point to other stories, unless they head them.
    """
    pieces = [len(blocks[index].text) for index in body[:1]]
    for before, index in pairwise(body):
        box = blocks[index].element.getparent()
        links = [block.element for block in blocks[before + 1 : index] if block.is_headline_link]
        headed = any(link.tag in HEADING_TAGS and link.getparent() is box for link in links)
        if links and (nameless or headed or blocks[before].element.getparent() is not box):
            pieces.append(0)
        pieces[-1] += len(blocks[index].text)
    return len(pieces) > _MANY_TEASERS and max(pieces) < SHORT_BODY


def _is_name(headline: str, lead: str) -> bool:
    """Whether a headline could be a section's name, as "Kinh doanh" and "Tin tức bất động sản mới nhất" are."""
    described_as_one = not is_sentence(headline) and _SECTION_TITLE.match(lead)
    return is_short(headline) or bool(_SECTION_TITLE.search(headline) or described_as_one)


def _heads_pictures(blocks: list[Block], headline: int) -> bool:
    """Whether a box around the headline holds several pictures, and none of the page's links to other articles."""
    linking = {box for block in blocks if block.is_headline_link for box in block.nearest(10)}
    boxes = (box for box in blocks[headline].nearest(4) if box not in linking)
    return any(box.xpath("count(.//img[not(ancestor::a)])") > _FEW_PICTURES for box in boxes)
