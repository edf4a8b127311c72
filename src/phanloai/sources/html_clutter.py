"""What appears among an article's paragraphs but is not its text: links, notices, cards, players and adverts."""

import re
from collections import Counter, defaultdict
from itertools import takewhile

from phanloai.sources.html_blocks import (
    HEADING_TAGS,
    HEADLINE_CHARACTERS,
    PARAGRAPH_TAGS,
    PROSE_CHARACTERS,
    Block,
    Element,
    look_alike,
)

_INSET_CHARACTERS = 600
_INSET_DEPTH = 6
_BOXES_OF_A_LAYOUT = 3  # this many boxes of one style are the article's own layout
_NOTICE_CHARACTERS = 400
_BYLINE_CHARACTERS = 150
_POINTER = re.compile(
    r"\W*(?:(?:mời (?:bạn |độc giả )?)?(?:xem|đọc|tham khảo) (?:thêm|tiếp|ngay)|có thể bạn (?:cũng )?quan tâm"
    r"|(?:tin|bài|bài viết) liên quan|read (?:more|also)|see also|related)[^:]{0,15}:|>>",
    re.IGNORECASE,
)
_IMPRINT = re.compile(
    r"©|copyright ?©|all rights reserved|(?:cơ quan chủ quản|(?:phó )?tổng biên tập|chịu trách nhiệm nội dung) ?:",
    re.IGNORECASE,
)
_IMPRINT_OR_TEXT = re.compile(
    r"copyright\b|giấy phép (?:số|xuất bản|hoạt động báo)|bản quyền thuộc về|(?:® ?)?cấm sao chép", re.IGNORECASE
)
_HOUSE_ADVERT = re.compile(
    r"(?:kính |xin )?mời (?:quý |các )?(?:bạn đọc|độc giả) "
    r"(?:(?:tải|cài đặt) (?:ngay )?(?:app|ứng dụng)|đăng ký (?:gói|nhận|kênh)|theo dõi (?:kênh|fanpage))",
    re.IGNORECASE,
)
_SALES_BUTTON = re.compile(r"(?:mua|đặt mua|đăng ký|tải|dùng thử) ngay\W*", re.IGNORECASE)
_CREDIT = re.compile(r"(?:thực hiện|tác giả|phóng viên|biên tập|quay phim|dựng phim|video|nguồn) ?:", re.IGNORECASE)
_PLAYER_CLOCK = re.compile(r"0?0:00 ?/ ?\d{1,2}:\d\d")
_LABEL = re.compile(
    r"\W*(?:quảng cáo|advert(?:isement)?|ads?|sponsored|(?:\d+ )?(?:comments|bình luận)|share(?: this)?|chia sẻ)\W*",
    re.IGNORECASE,
)
_INVITATION = re.compile(
    r"\b(?:mời (?:các |quý )?(?:bạn đọc|độc giả)|(?:(?-i:Mời)|(?:xin|kính) mời) (?:các |quý )?(?:bạn(?! bè)|vị)"
    r"|(?:độc giả|bạn đọc) có thể"
    r"|(?:tới|đến) (?:quý )?(?:độc giả|bạn đọc))\b"
    r"|^(?:hãy )?(?:tải (?:ngay )?(?:app|ứng dụng)|(?:đăng ký|theo dõi) (?:ngay|nhận|kênh|chúng tôi))"
    r"|\b(?:sign up (?:for|to)|subscribe (?:to|now)|follow us|click here)\b",
    re.IGNORECASE,
)
_DATE = re.compile(r"\b\d{1,2}[/.-]\d{1,2}[/.-]\d{4}\b")
_TIME = re.compile(r"\b\d{1,2}[:h]\d\d\b")


def may_be_body(blocks: list[Block]) -> list[int]:
    """The positions of the blocks that are text, wherever they are: no links, pointers or notices."""
    return [
        index
        for index, block in enumerate(blocks)
        if (not block.is_link or _is_linked_text(blocks, index)) and not _is_notice(block)
    ]


def may_be_imprint(block: Block) -> bool:
    """Whether it opens like the line with a site's licence or copyright, as a paragraph on those matters may too."""
    return len(block.text) < _NOTICE_CHARACTERS and bool(_IMPRINT_OR_TEXT.match(block.text))


def without_clutter(blocks: list[Block], body: list[int]) -> list[int]:
    """`body` without its bylines, cards, adverts, players and the like."""
    clutter = _repeated_captions(blocks, body) | _bylines(blocks, body) | _closing_imprints(blocks, body)
    chosen = set(body)
    insets = _insets(blocks, body)
    cards = {index for box, inset in insets.items() if _is_card(box, blocks[inset[0]]) for index in inset}
    if 2 * _length(blocks, cards & chosen) < _length(blocks, chosen):  # else the article is a list of them
        clutter |= cards
    styles = Counter(_style(box) for box, inset in insets.items() if not chosen.isdisjoint(inset))
    for box, inset in insets.items():
        lines = [blocks[index] for index in inset]
        if styles[_style(box)] < _BOXES_OF_A_LAYOUT and _is_advert(lines, closing=inset[-1] >= body[-1]):
            clutter.update(inset)
        elif _is_player(box, lines):
            clutter.update(index for index in inset if not (blocks[index].is_sentence or blocks[index].is_caption))
    return [index for index in body if index not in clutter and not _heads_links(blocks, index, chosen)]


def _length(blocks: list[Block], positions: set[int]) -> int:
    return sum(len(blocks[index].text) for index in positions)


def _is_notice(block: Block) -> bool:
    if block.linked and len(block.text) - block.linked < PROSE_CHARACTERS and _POINTER.match(block.text):
        return True
    text = block.text
    return len(text) < _NOTICE_CHARACTERS and bool(
        _IMPRINT.match(text) or _HOUSE_ADVERT.match(text) or _LABEL.fullmatch(text)
    )


def _closing_imprints(blocks: list[Block], body: list[int]) -> set[int]:
    """The lines that open like an imprint and have no sentence of the article below them."""
    end = takewhile(lambda index: may_be_imprint(blocks[index]) or not blocks[index].is_sentence, reversed(body))
    return {index for index in end if may_be_imprint(blocks[index])}


def _is_linked_text(blocks: list[Block], index: int) -> bool:
    """Whether a link is the article's own words: a heading that links to itself, or a sentence among similar ones.

    The headline of another article has no full stop.
    """
    block = blocks[index]
    if block.is_jump:
        return block.element.tag in HEADING_TAGS
    if len(block.text) < PROSE_CHARACTERS or not block.text.rstrip('"”').endswith(".") or block.text.endswith(".."):
        return False
    return any(
        other.is_prose
        and look_alike(other.element, block.element)
        and other.element.getparent() is block.element.getparent()
        for other in blocks[max(0, index - 2) : index + 3]
    )


def _bylines(blocks: list[Block], body: list[int]) -> set[int]:
    """Credits with no text beside them, and lines with a date and a time above the first sentence.

    Further down those are a timetable.
    """
    if all(len(blocks[index].text) <= _BYLINE_CHARACTERS and _CREDIT.match(blocks[index].text) for index in body):
        return set(body)
    found = set()
    for index in body:
        text = blocks[index].text
        if blocks[index].is_sentence or len(text) > _BYLINE_CHARACTERS:
            break
        if _DATE.search(text) and _TIME.search(text):
            found.add(index)
    return found


def _repeated_captions(blocks: list[Block], body: list[int]) -> set[int]:
    """A gallery has each caption more than once, for its several views."""
    first: dict[str, int] = {}
    return {
        index for index in body if first.setdefault(blocks[index].text, index) != index and blocks[index].is_caption
    }


def _insets(blocks: list[Block], body: list[int]) -> dict[Element, list[int]]:
    """The small boxes among the body's paragraphs, each with the positions of all its blocks."""
    if not body:
        return {}
    span = range(max(0, body[0] - _INSET_DEPTH), min(len(blocks), body[-1] + _INSET_DEPTH))
    around = {index: blocks[index].nearest(_INSET_DEPTH) for index in span}
    sizes: Counter[Element] = Counter()
    for index, boxes in around.items():
        for box in boxes:
            sizes[box] += len(blocks[index].text)
    largest = min(_INSET_CHARACTERS, _length(blocks, set(body)) / 2)
    insets = defaultdict(list)
    for index, boxes in around.items():
        small = [box for box in boxes if sizes[box] <= largest]
        if small and small[-1].tag not in PARAGRAPH_TAGS:
            insets[small[-1]].append(index)
    return insets


def _is_card(box: Element, first: Block) -> bool:
    """Whether a box presents another article: it opens with a linked headline, and its picture has the same link."""
    if first.link is None or first.is_jump or len("".join(first.link.itertext()).strip()) < HEADLINE_CHARACTERS:
        return False
    pictured = (link.get("href") for link in box.iter("a") if link.find(".//img") is not None)
    return box.tag == "article" or first.link.get("href") in pictured


def _style(box: Element) -> tuple[Element | None, str, str | None]:
    return box.getparent(), box.tag, box.get("class")


def _is_advert(lines: list[Block], closing: bool) -> bool:
    """Whether a box has a button to buy, or closes the article with an invitation to its reader."""
    if any(line.is_link and _SALES_BUTTON.fullmatch(line.text) for line in lines):
        return True
    return closing and any(_INVITATION.search(line.text) for line in lines)


def _is_player(box: Element, lines: list[Block]) -> bool:
    """A script may add the media later, but the player's clock is there."""
    clocked = any(_PLAYER_CLOCK.fullmatch(line.text) for line in lines)
    return clocked or next(box.iter("video", "audio"), None) is not None


def _heads_links(blocks: list[Block], index: int, body: set[int]) -> bool:
    """Whether this is the title of a list of other headlines, such as "Tin mới nhất"."""
    block, following = blocks[index], blocks[index + 1 : index + 3]
    if block.is_prose or len(following) < 2 or index + 1 in body or index + 2 in body:
        return False
    titled = block.element.tag in HEADING_TAGS or block.text.endswith(":") or block.text.isupper()
    return titled and all(other.is_headline_link for other in following)
