import random
import string
import uuid

import pytest

from phanloai.crawl.config import read_feed_list
from phanloai.masking import Secrets, expand, mask

ALPHABETS = ["0123456789abcdef", string.ascii_letters + string.digits, string.ascii_uppercase + string.digits]
PLACES = ["/rss?token={}", "/rss?cat=xe&x={}", "/rss?{}", "/feeds/{}/xe.rss", "/xe-{}.xml", "/rss;s={}"]


def tokens():
    draw = random.Random(0)
    yield from ("".join(draw.choices(letters, k=size)) for letters in ALPHABETS for size in [16, 32] * 40)
    yield from (str(uuid.UUID(int=draw.getrandbits(128))) for _ in range(40))


@pytest.mark.parametrize("place", PLACES)
def test_a_token_is_masked_wherever_it_stands_and_addresses_stay_apart(place):
    masked = {token: mask("https://bao.test" + place.format(token)) for token in tokens()}
    assert len(set(masked.values())) == len(masked)
    for token, address in masked.items():
        assert token[-8:] not in address and address.startswith("https://bao.test/") and mask(address) == address


@pytest.mark.parametrize(
    "written", ["an:hunter@bao.test/", "hunter@bao.test/", "bao.test/?API_KEY=hunter", "bao.test/token/hunter/xe.rss"]
)
def test_a_plain_word_is_masked_where_its_place_shows_a_secret(written):
    masked = mask(f"https://{written}")
    assert "hunter" not in masked and "bao.test" in masked and mask(masked) == masked


def test_ordinary_addresses_stay_as_they_are():
    ordinary = [
        "https://news.test/rss/search?q=H%C3%B2a+Ph%C3%A1t&hl=vi&gl=VN&ceid=VN:vi",
        "https://news.test/rss/search?q=VIETCOMBANK+iPhone17ProMax",
        "https://bao.test/?feed=rss2&cat=12&author=lan",
        "https://bao.test/Pages/RSS.aspx?zone=TheThao&keyword=vang",
        "https://bao.test/upload/rss/congnghethongtin24h.rss",
        "https://bao.test/rss/kinh-te-c1234.rss",
    ]
    for address in [*ordinary, *(feed.url for feed in read_feed_list().feeds)]:
        assert mask(address) == address


def test_a_secret_is_hidden_in_links_but_a_word_only_in_its_own_place():
    hide = Secrets(["https://bao.test/token/9fK2mQx7Lp/rss?key=xe"]).hide_in_article
    link = hide("https://bao.test/xe/9fK2mQx7Lp/1?key=xe")
    assert link.startswith("https://bao.test/xe/HIDDEN_") and "key=HIDDEN_" in link
    assert Secrets(["https://bao.test/iPhone17ProMax.rss"]).hide("Giá iPhone17ProMax") == "Giá iPhone17ProMax"


@pytest.mark.parametrize(
    ("feed", "link"),
    [
        ("/rss/topics/CAAqJggKIiBDQkFTRWdvSUwy?hl=vi", "/rss/articles/CBMiK2h0?topic=CAAqJggKIiBDQkFTRWdvSUwy"),
        ("/bao/xQzTkW", "/~r/bao/xQzTkW/~3/Ab3dE/tin.html"),
        ("/feeds/tX9kQ2mZr7LpW4vB.xml", "/r/tX9kQ2mZr7LpW4vB/1"),
        ("/c/5f3a9c1e2b4d6a7f8e9d0c1b", "/c/5f3a9c1e2b4d6a7f8e9d0c1b/tin-1.html"),
        ("/rss.aspx?zoneid=2025110312", "/tin.aspx?zoneid=2025110312&id=7"),
        ("/rss?code=kinh-te&sid=12&t=1", "/tin?code=kinh-te&sid=12&t=1"),
        ("/rss?key=1", "/tin?monkey=1&key=12"),
    ],
)
def test_a_public_id_stays_in_an_articles_link(feed, link):
    secrets = Secrets([f"https://bao.test{feed}"])
    assert secrets.hide_in_article(f"https://bao.test{link}") == f"https://bao.test{link}"
    assert secrets.hide_in_key(f"bao.test{link}") == f"bao.test{link}"
    assert secrets.hide_in_key(f"https://bao.test{feed} g1") == mask(f"https://bao.test{feed}") + " g1"


def test_variables_are_encoded_as_their_place_needs_and_always_masked(monkeypatch):
    monkeypatch.setenv("WORD", "a/b@c\n")
    monkeypatch.setenv("FEED", "https://bao.test/hunter/rss")
    monkeypatch.setenv("EMPTY", "")
    assert expand("x://an:${WORD}@h/${WORD}?p=${WORD}").address == "x://an:a%2Fb%40c@h/a/b@c?p=a%2Fb%40c"
    assert expand("x://${EMPTY}/${WORD}").missing == ("EMPTY",)
    address, known, _ = expand("${FEED}")
    assert "hunter" not in mask(address, known) and "bao.test" in mask(address, known)
