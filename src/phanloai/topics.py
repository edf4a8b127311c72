"""Which spellings are one topic, and each topic's label (for programs), name (for people) and folder."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count

from phanloai.errors import InputError
from phanloai.file_names import safe_name
from phanloai.limits import TOPIC_NAME_CHARACTERS
from phanloai.strings import tidy
from phanloai.text.pyvi_files import is_word
from phanloai.text.spelling import standard, strip_diacritics

BUNDLED_TOPICS = {
    "thoi-su": ("Thời sự", "Current affairs"),
    "the-gioi": ("Thế giới", "World"),
    "kinh-doanh": ("Kinh doanh", "Business"),
    "bat-dong-san": ("Bất động sản", "Property"),
    "phap-luat": ("Pháp luật", "Law"),
    "giao-duc": ("Giáo dục", "Education"),
    "suc-khoe": ("Sức khỏe", "Health"),
    "khoa-hoc-cong-nghe": ("Khoa học - Công nghệ", "Science and technology"),
    "van-hoa-giai-tri": ("Văn hóa - Giải trí", "Culture and entertainment"),
    "the-thao": ("Thể thao", "Sport"),
    "doi-song": ("Đời sống", "Lifestyle"),
    "du-lich": ("Du lịch", "Travel"),
    "xe": ("Xe", "Motoring"),
}
"""Each label's Vietnamese and English name."""

BUNDLED_SUBJECTS = {
    "bong-da": ("Bóng đá", "Football"),
    "tennis": ("Quần vợt", "Tennis"),
    "chay-bo": ("Chạy bộ", "Running"),
    "chung-khoan": ("Chứng khoán", "Stocks"),
    "ngan-hang": ("Ngân hàng", "Banking"),
    "vang": ("Vàng", "Gold"),
    "tien-ma-hoa": ("Tiền mã hóa", "Crypto"),
    "thue": ("Thuế", "Tax"),
    "thuong-mai": ("Thương mại và thuế quan", "Trade and tariffs"),
    "nang-luong": ("Năng lượng", "Energy"),
    "nong-nghiep": ("Nông nghiệp", "Agriculture"),
    "lao-dong": ("Lao động", "Labour"),
    "giao-thong": ("Giao thông", "Traffic"),
    "hang-khong": ("Hàng không", "Aviation"),
    "xe-dien": ("Xe điện", "Electric vehicles"),
    "ai": ("Trí tuệ nhân tạo", "AI"),
    "an-ninh-mang": ("An ninh mạng", "Cyber security"),
    "vu-tru": ("Vũ trụ", "Space"),
    "moi-truong": ("Môi trường", "Environment"),
    "thoi-tiet": ("Thời tiết", "Weather"),
    "quan-su": ("Quân sự", "Military"),
    "ngoai-giao": ("Ngoại giao", "Diplomacy"),
    "lua-dao": ("Lừa đảo", "Fraud"),
    "ma-tuy": ("Ma túy", "Drugs"),
    "chay-no": ("Cháy nổ", "Fires"),
    "tuyen-sinh": ("Tuyển sinh", "Admissions"),
    "du-hoc": ("Du học", "Study abroad"),
    "vaccine": ("Vắc xin", "Vaccines"),
    "ung-thu": ("Ung thư", "Cancer"),
    "phim": ("Phim", "Film"),
    "am-nhac": ("Âm nhạc", "Music"),
    "thoi-trang": ("Thời trang", "Fashion"),
    "sach": ("Sách", "Books"),
    "nguoi-noi-tieng": ("Người nổi tiếng", "Celebrities"),
    "am-thuc": ("Ẩm thực", "Food"),
}
"""The same for the subjects of corpus/subjects.toml."""

DOUBTFUL_FOLDER = "_doubtful"
"""No topic gets this folder."""

_LONGEST_SPELLING = 200
_WHOLE_NUMBER = re.compile(r"^(-?[0-9]+)[.,]0$")
_SYLLABLE = re.compile(r"[^\W\d_]+")
_SEPARATOR = r"(?:[\s_\-–—&,/]|(?<![^\W_])(?:và|and)(?=[\s_-]))++"
# Between two digits a separator counts: 1-2 is not 12.
_SEPARATORS = re.compile(rf"(?<=[^\W\d_]){_SEPARATOR}(?=[^\W_])|(?<=\d){_SEPARATOR}(?=[^\W\d_])|(?<!\d) | (?!\d)")


def tidy_label(spelling: str) -> str:
    """A label from a file or a folder's name, without what nobody meant to type. A spreadsheet's 3.0 is 3."""
    return _WHOLE_NUMBER.sub(r"\1", tidy(spelling))


def checked_name(typed: str, place: str = "A name") -> str:
    """The name that someone typed for a topic or a subject, tidied. Raises InputError, which starts with `place`."""
    name = tidy(typed)
    if not (any(map(str.isalnum, name)) and name.isprintable() and len(name) <= TOPIC_NAME_CHARACTERS):
        raise InputError(
            f"{place} needs a letter or a digit, and at most {TOPIC_NAME_CHARACTERS} printable characters.",
            vietnamese=f"Tên cần có chữ cái hoặc chữ số, và dài tối đa {TOPIC_NAME_CHARACTERS} ký tự in được.",
        )
    return name


@lru_cache(maxsize=1024)
def _key(spelling: str) -> str:
    """The same for spellings that differ in case, Unicode form, the place of a tone mark, spaces or separators."""
    text = tidy_label(spelling).casefold()
    if len(text) > _LONGEST_SPELLING:  # an article in the label column
        return text
    text = _SYLLABLE.sub(lambda syllable: standard(syllable[0]), text)
    # Before a vowel, too, a separator counts: "thú y" is not "thúy".
    return _SEPARATORS.sub(lambda gap: " " * (strip_diacritics(text[gap.end()]) in "aeiouy"), text)


_BUNDLED_KEYS = {
    key: keys for label, names in BUNDLED_TOPICS.items() for keys in [[*map(_key, (label, *names))]] for key in keys
}
"""For each key of a bundled topic's label and names, all three."""


class TopicRegistry:
    """A set of topics. The `labels` that it starts with stay apart, however alike they are spelt.

    `names` are those that users gave to their own topics, by label. `aliases` are further spellings, each with
    the label that it means.
    """

    def __init__(
        self,
        labels: Iterable[str] = (),
        names: Mapping[str, str] | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        self.own_names = dict(names or {})
        self._labels: dict[str, None] = {}
        self._found: dict[str, str] = {}
        self._by_key: dict[str, str] = {}
        self._by_unaccented_key: dict[str, dict[str, str]] = defaultdict(dict)
        """The spellings, by key, that are alike without their diacritics."""
        for label in (*labels, *self.own_names):
            self.register(label)
        for spelling, label in (aliases or {}).items():
            self._register_spelling(spelling, label)

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def __contains__(self, label: object) -> bool:
        return label in self._labels

    def find(self, spelling: str) -> str | None:
        """The label of the topic that `spelling` means: by its label, its name, or either without diacritics."""
        if spelling in self._found:
            return self._found[spelling]
        key = _key(spelling)
        labels = (self._by_key[one] for one in (key, *_BUNDLED_KEYS.get(key, ())) if one in self._by_key)
        return next(labels, None) or self._find_unaccented(spelling, key)

    def add(self, spelling: str) -> str:
        """`find`, but a spelling that means no topic becomes the label of a new one."""
        if spelling not in self._found:
            if label := self.find(spelling):
                self._register_spelling(spelling, label)
                self._found[spelling] = label
            else:
                self.register(spelling)
        return self._found[spelling]

    def add_all(self, spellings: Iterable[str]) -> dict[str, str]:
        """Each spelling's label, whatever their order. Of a new topic's spellings, the best is its label."""
        counts = Counter(spellings)

        def rank(one: str) -> tuple[object, ...]:
            return one not in BUNDLED_TOPICS, one.isascii(), one != tidy_label(one), -counts[one], one.isupper(), one

        return {spelling: self.add(spelling) for spelling in sorted(counts, key=rank)}

    def register(self, label: str) -> None:
        """Add a topic with this label, even if it is spelt like another one."""
        self._labels[label], self._found[label], name = None, label, self.name(label)
        self._register_spelling(name, label)
        if _key(label) != strip_diacritics(_key(name)):  # or the label `than`, made from "Thận", would claim "Than"
            self._register_spelling(label, label)

    def unused_label(self, name: str) -> str:
        """A label for a new topic, in ASCII: `giao-thong` for "Giao thông"."""
        slug = "-".join(re.findall("[a-z0-9]+", strip_diacritics(name).lower())) or "chu-de"
        labels = (slug if number == 1 else f"{slug}-{number}" for number in count(1))
        return next(label for label in labels if label not in self)

    def name(self, label: str, language: str = "vi") -> str:
        """The name that a user gave, or a bundled name in "vi" or "en", or else the label."""
        names, given = BUNDLED_TOPICS.get(label, (label, label)), self.own_names.get(label)
        names = BUNDLED_SUBJECTS.get(label, names) if given else names
        return given if given and given != names[0] else names[language == "en"]

    def folders(self) -> dict[str, str]:
        """For each label, a distinct name for its folder or file, also where the file system ignores case."""
        folders, taken = {}, {DOUBTFUL_FOLDER}
        for label in sorted(self, key=lambda label: (safe_name(label) != label, label)):
            folder = safe_name(label)
            if folder.casefold() in taken:
                folder += f"-{zlib.crc32(label.encode(errors='replace')):08x}"
            folders[label] = folder
            taken.add(folder.casefold())
        return folders

    def _register_spelling(self, spelling: str, label: str) -> None:
        key = _key(spelling)
        self._by_key.setdefault(key, label)
        self._by_unaccented_key[strip_diacritics(key)].setdefault(key, spelling)

    def _find_unaccented(self, spelling: str, key: str) -> str | None:
        """`thoi-tiet` is "Thời tiết", if it can be no other topic. "Than" is not "Thận": it is a word itself."""
        unaccented_key = strip_diacritics(key)
        alike = self._by_unaccented_key.get(unaccented_key, {})
        labels = {self._by_key[one] for one in alike}
        if len(labels) != 1 or (key != unaccented_key and list(alike) != [unaccented_key]):
            return None
        return None if is_word(tidy(alike.get(unaccented_key, spelling))) else labels.pop()
