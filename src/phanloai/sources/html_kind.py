"""Telling an article from a section page, a "not found" page and a script challenge."""

import re
from bisect import bisect
from enum import StrEnum
from itertools import pairwise

from phanloai.sources.html_blocks import HEADING_TAGS, Block
from phanloai.sources.html_body import find_teasers
from phanloai.sources.html_heading import is_same_title, without_site_name

SHORT_BODY = 600
"""Characters. An error page may say this much; one that says more is known by its markup alone."""

_MESSAGE_CHARACTERS = 200
_WORDS_OF_A_NAME = 4
_WORDS_OF_A_MESSAGE = 6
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


def error_kind(titles: list[str], blocks: list[Block], body: str, declared: bool, known_title: str) -> Kind | None:
    """Error pages say so in their title, or in the little that they say at all. A known title is no message."""
    lines = [title for title in titles if len(body) < SHORT_BODY or not (declared or _is_sentence(title))]
    if not declared and (len(body) < SHORT_BODY or not _is_sentence(titles[0])):
        lines += body.split("\n")[:3]
        lines += [block.text for block in blocks if block.boilerplate is None and not block.is_link][:4]
    lines = [line for line in lines if len(line) < _MESSAGE_CHARACTERS and not is_same_title(line, known_title)]
    for kind, pattern in ((Kind.NOT_FOUND, _NOT_FOUND), (Kind.CHALLENGE, _CHALLENGE)):
        for line in lines:
            found = pattern.search(line.lower())
            if found and (not declared or not body or 2 * len(found[0]) > len(without_site_name(line))):
                return kind
    return None


def is_section(blocks: list[Block], headline: int | None, lead: int | None, body: list[int]) -> bool:
    """A section page lists headlines: all through its text, before any text, or with next to no text beside them."""
    nameless = headline is None or _is_name(blocks[headline].text)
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


def _is_name(headline: str) -> bool:
    """Whether a headline could be a section's name, as "Kinh doanh" and "Tin tức bất động sản mới nhất" are."""
    return len(headline.split()) <= _WORDS_OF_A_NAME or bool(_SECTION_TITLE.search(headline))


def _is_sentence(title: str) -> bool:
    return len(without_site_name(title).split()) > _WORDS_OF_A_MESSAGE
