"""In Chromium, a correction goes to the card in view, and is then either stored or shown as unsaved."""

import re

import pytest

import phanloai
from benchmarks.outlet import Outlet, write_feed_list
from phanloai.nightly.labelling import relabel
from phanloai.nightly.run import crawl
from phanloai.store import runs
from phanloai.store.archive import open_archive, transaction, working_on
from phanloai.times import stamp
from phanloai.topics import BUNDLED_TOPICS
from tests.web.conftest import corrections, insert, serving

expect = pytest.importorskip("playwright.sync_api").expect

HURRY = "const repeat = setInterval; window.setInterval = (work, ms) => repeat(work, ms / 10);"
"""So that no test sits through the wait between two tries."""


@pytest.fixture
def tab(browser, server, served_archive):
    """Opens a tab in English. A request may fail, but no script. Each `profile` has its own storage.

    One that `is_stale` hears of others' corrections only in the answers to its own.
    """
    profiles, faults = {}, []

    def opened(path="/review", profile=0, is_stale=False, **options):
        if profile not in profiles:
            profiles[profile] = browser.new_context(base_url=server, **options)
            profiles[profile].add_cookies([{"name": "phanloai-language", "value": "en", "url": server}])
            profiles[profile].add_init_script(HURRY)
        page = profiles[profile].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        if is_stale:
            page.route("**/review/corrections?*", lambda route: route.abort())
        page.goto(path)
        return page

    yield opened
    for context in profiles.values():
        context.close()
    with open_archive(served_archive) as database:
        database.execute("DELETE FROM articles WHERE source = 'pasted'")
        database.execute("UPDATE articles SET correction = NULL WHERE correction IS NOT NULL")
    assert not faults


def card(page, place):
    return page.locator("[data-review]").nth(place)


def choices(page, keys):
    """What the keys choose, for a mapping from a card's place to its key."""
    return {
        int(card(page, place).locator(".picker").get_attribute("data-article")): (
            card(page, place).locator(f"[data-key='{key}']").get_attribute("value")
        )
        for place, key in keys.items()
    }


def settle(page):
    page.wait_for_function("() => !localStorage.length", timeout=20_000)


def key_down(page, *keys):
    """As an input method sends them, each a `key` and a `code`, all at once."""
    script = """keys => keys.forEach(([key, code]) =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code, bubbles: true })))"""
    page.evaluate(script, [list(key) for key in keys])
    page.wait_for_timeout(80)


@pytest.mark.parametrize("way", ["PageDown", "reload", "back"])
def test_a_key_corrects_a_card_that_is_on_the_screen(tab, served_archive, way):
    page = tab()
    page.keyboard.press("PageDown") if way == "PageDown" else page.keyboard.type("j" * 9)
    expect(card(page, 0)).not_to_be_in_viewport()
    if way == "reload":
        page.reload()
    elif way == "back":
        page.goto("/feeds")
        page.go_back()
    expect(card(page, 0)).not_to_be_in_viewport()
    page.keyboard.press("1")
    expect(page.locator(".saved")).to_be_in_viewport()
    assert len(corrections(served_archive)) == 1


def test_a_key_corrects_the_card_that_tab_has_reached(tab, served_archive):
    page = tab()
    card(page, 0).locator(".others button").last.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("2")
    settle(page)
    assert corrections(served_archive) == choices(page, {1: 2})


@pytest.mark.parametrize("key", ["Space", "Enter"])
def test_a_focused_button_is_not_pressed_once_it_is_scrolled_away(tab, served_archive, key):
    page = tab()
    page.keyboard.press("t")
    page.mouse.wheel(0, 2000)
    expect(card(page, 0)).not_to_be_in_viewport()
    page.keyboard.press(key)
    settle(page)
    assert corrections(served_archive) == {}


def test_a_stray_digit_leaves_an_article_alone_while_its_buttons_are_out_of_sight(tab, served_archive):
    page = tab("/articles/2", viewport={"width": 360, "height": 600})
    page.keyboard.press("2")
    settle(page)
    assert corrections(served_archive) == {}
    card(page, 0).scroll_into_view_if_needed()
    page.keyboard.press("2")
    expect(page.locator(".saved")).to_be_visible()


def test_past_the_last_card_come_the_next_articles_and_undo_still_reaches_back(tab, served_archive):
    page, held = tab(), []
    page.route("**/review?after=*", lambda route: held.append(route))
    page.keyboard.type("j" * 19 + "12")
    settle(page)
    assert corrections(served_archive) == choices(page, {19: 1})
    held[0].continue_()
    expect(card(page, 20)).to_be_focused()
    page.keyboard.press("u")
    expect(card(page, 19)).to_be_focused()
    settle(page)
    assert corrections(served_archive) == {}


def test_past_the_end_of_a_list_a_key_changes_nothing(tab, served_archive):
    page = tab("/review?queue=disputed")
    last = page.locator("[data-review]").count() - 1
    page.keyboard.type("j" * last + "12")
    settle(page)
    assert corrections(served_archive) == choices(page, {last: 1})


def test_corrections_wait_for_a_server_that_was_stopped(tab, archive):
    with serving("--db", archive) as address:
        page = tab(f"{address}/review")
        page.keyboard.press("1")
        expect(page.locator(".saved")).to_have_count(1)
    page.keyboard.type("1112u")
    expect(page.locator("#unsaved")).to_contain_text("The server does not answer")
    expect(page.locator(".unsaved")).to_have_count(4)
    with serving("--db", archive, port=address.rpartition(":")[2]):
        page.keyboard.type("j1")
        settle(page)
        assert corrections(archive) == choices(page, dict.fromkeys((0, 1, 2, 3, 5), 1))
        page.keyboard.type("uu")
        expect(page.locator(".saved")).to_have_count(3)
        settle(page)
        assert corrections(archive) == choices(page, dict.fromkeys((0, 1, 2), 1))
        expect(page.locator("#unsaved")).to_be_hidden()


def test_corrections_made_while_a_run_writes_are_saved_by_the_next_page(tab, served_archive):
    page = tab()
    wanted = choices(page, dict.fromkeys(range(5), 1))
    with working_on(served_archive) as database, transaction(database):
        page.keyboard.type("11111")
        page.get_by_role("link", name="Tiếng Việt").click()
        expect(card(page, 0)).to_contain_text(f"Chưa lưu: {BUNDLED_TOPICS[next(iter(wanted.values()))][0]}")
        page.get_by_role("link", name="English").click()
        page.get_by_role("link", name="Feeds").click()
        expect(page.locator("#unsaved")).to_contain_text("not saved yet: 5")
    settle(page)
    assert corrections(served_archive) == wanted


@pytest.mark.parametrize("has_storage", [True, False])
def test_closing_a_page_with_unsaved_corrections_asks_first(tab, has_storage):
    page = tab()
    if not has_storage:
        page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    page.route("**/topic", lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.keyboard.press("1")
    expect(page.locator("#unsaved")).to_contain_text("will send them again" if has_storage else "Keep this page open")
    with page.expect_event("dialog") as dialog:
        page.close(run_before_unload=True)
    assert dialog.value.type == "beforeunload"
    dialog.value.accept()


def test_a_correction_whose_answer_was_lost_is_not_made_again_over_a_later_one(tab, served_archive):
    page = tab()
    page.route("**/topic", lambda route: (route.fetch(), route.abort()))
    page.keyboard.press("1")
    expect(page.locator("#unsaved")).to_be_visible()
    with open_archive(served_archive) as database:
        assert database.execute("UPDATE articles SET correction = NULL WHERE correction IS NOT NULL").rowcount == 1
    page.unroute_all(behavior="ignoreErrors")
    expect(card(page, 0)).to_contain_text("removed elsewhere")
    assert corrections(served_archive) == {}


def test_a_second_tab_is_told_and_its_undo_restores_the_first_choice(tab, served_archive):
    first, second = tab(), tab()
    first.keyboard.press("1")
    expect(card(second, 0)).to_contain_text("Already reviewed elsewhere")
    second.keyboard.press("2")
    expect(card(first, 0).locator("[data-key='2']")).to_have_attribute("aria-pressed", "true")
    expect(card(first, 0)).to_contain_text("Already reviewed elsewhere")
    card(second, 0).get_by_text("Undo").click()
    settle(second)
    assert corrections(served_archive) == choices(first, {0: 1})


def test_a_tab_that_could_not_ask_what_another_saved_asks_again(tab):
    first, second = tab(is_stale=True), tab()
    first.keyboard.press("1")
    expect(card(second, 0)).to_contain_text("Already reviewed elsewhere")
    with first.expect_event("requestfailed"):
        second.keyboard.press("2")
    settle(second)
    first.unroute_all(behavior="ignoreErrors")
    expect(card(first, 0).locator("[data-key='2']")).to_have_attribute("aria-pressed", "true")


def test_a_late_answer_to_another_tabs_change_does_not_hide_a_newer_choice(tab):
    first, second, held = tab(), tab(), []
    first.route("**/topic", lambda route: route.abort())
    second.route("**/topic", lambda route: held.append((route, route.fetch())))
    first.keyboard.press("1")
    while not held:
        second.wait_for_timeout(50)
    first.unroute_all(behavior="ignoreErrors")
    first.keyboard.type("k2")
    newer = card(second, 0).locator("[data-key='2']")
    expect(newer).to_have_attribute("aria-pressed", "true")
    second.wait_for_timeout(600)  # until no refresh is due, which would hide the fault
    with second.expect_event("requestfinished"):
        held[0][0].fulfill(response=held[0][1])
    second.wait_for_timeout(200)
    assert newer.get_attribute("aria-pressed") == "true"
    second.unroute_all(behavior="ignoreErrors")


def test_a_card_that_is_corrected_while_it_loads_shows_that(tab, served_archive):
    page, held = tab(), []
    page.route("**/review?after=*", lambda route: held.append((route, route.fetch())))
    page.keyboard.type("j" * 20)
    while not held:
        page.wait_for_timeout(50)
    with open_archive(served_archive) as database:
        database.execute("UPDATE articles SET correction = 'xe'")
    held[0][0].fulfill(response=held[0][1])
    expect(card(page, 20)).to_contain_text("Already reviewed elsewhere: Motoring")


@pytest.mark.parametrize("keys", ["2u", "1u", "2k3uu"])
def test_another_browsers_choice_outlives_a_choice_and_its_undo(tab, served_archive, keys):
    first, second = tab(), tab(profile=1, is_stale=True)
    first.keyboard.press("1")
    settle(first)
    second.keyboard.type(keys)
    expect(card(second, 0)).to_contain_text("Already reviewed elsewhere")
    settle(second)
    assert corrections(served_archive) == choices(first, {0: 1})


def test_a_refused_correction_is_shown_on_every_page_until_the_user_decides(tab, served_archive):
    first, second = tab(), tab(profile=1, is_stale=True)
    wanted = choices(first, {0: 2, 1: 1})
    first.keyboard.type("11")
    settle(first)
    second.keyboard.type("22")
    expect(second.locator(".refused")).to_have_text([re.compile("Not saved.*Already reviewed elsewhere")] * 2)
    second.goto("/try")
    second.get_by_text("Discard mine").last.click()
    second.get_by_text("Save mine anyway").click()
    settle(second)
    assert corrections(served_archive) == wanted


def test_coming_back_shows_what_was_saved(tab):
    page = tab("/articles/2")
    page.get_by_role("button", name="Travel").click()
    page.get_by_role("link", name="Feeds").click()
    settle(page)
    page.go_back()
    expect(page.locator(".saved")).to_contain_text("Travel")
    expect(page.locator("#topic")).to_have_text("Travel")
    expect(page.locator(".refused, .unsaved, .elsewhere")).to_have_count(0)


def test_without_javascript_a_choice_made_elsewhere_stays_until_it_is_chosen_against_again(tab, served_archive):
    first, second = (tab("/articles/2", java_script_enabled=False) for _ in range(2))
    first.get_by_role("button", name="Motoring").click()
    for stored in ("xe", "du-lich"):
        second.get_by_role("button", name="Travel").click()
        expect(second.get_by_text("already reviewed elsewhere")).to_have_count(int(stored == "xe"))
        assert corrections(served_archive) == {2: stored}


def test_the_keys_work_with_caps_lock_and_telex(tab, served_archive):
    page = tab()
    key_down(page, ("J", "KeyJ"))
    key_down(page, ("Process", "Digit1"))
    key_down(page, ("Process", "Digit2"))
    key_down(page, ("U", "KeyU"))
    key_down(page, ("Backspace", "Backspace"), ("ụ", ""))
    key_down(page, ("Backspace", "Backspace"), ("u", ""), ("j", ""))
    expect(card(page, 4)).to_be_focused()
    settle(page)
    assert corrections(served_archive) == choices(page, {1: 1})


def test_a_double_click_files_one_article(tab, served_archive):
    page = tab("/try")
    page.fill("textarea", "Giá vàng tăng mạnh")
    page.get_by_role("button", name="Classify").click()
    button, sent = page.get_by_role("button", name="File it"), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    with working_on(served_archive) as database, transaction(database), page.expect_request(lambda _: len(sent) == 2):
        button.evaluate("button => [0, 100].forEach((delay) => setTimeout(() => button.click(), delay))")
    page.wait_for_url("**/articles/*")
    assert len(corrections(served_archive)) == 1


def test_switching_language_keeps_what_was_typed_and_its_result(tab):
    page = tab("/try")
    page.fill("textarea", "Giá vàng\ntăng mạnh")
    page.get_by_text("Tiếng Việt").click()
    expect(page.locator("h1")).to_have_text("Thử một văn bản")
    page.get_by_role("button", name="Phân loại").click()
    page.fill("[name=new_topic]", "Vàng")
    page.select_option("[name=topic]", "xe")
    page.get_by_text("English").click()
    expect(page.locator(".answer")).to_contain_text("Business")
    for field, value in {"textarea": "Giá vàng\ntăng mạnh", "[name=new_topic]": "Vàng", "[name=topic]": "xe"}.items():
        expect(page.locator(field)).to_have_value(value)
    page.goto("/topics")
    page.locator("#topic-xe summary").click()
    page.fill("#topic-xe [name=name]", "Ô tô")
    page.get_by_text("Tiếng Việt").click()
    expect(page.locator("#topic-the-thao [name=name]")).to_have_value("Thể thao")
    expect(page.locator("[name=name]:visible").nth(1)).to_have_value("Ô tô")


def test_switching_language_keeps_the_cases_typed_for_a_table(tab, students):
    page = tab("/table")
    page.set_input_files("[type=file]", students)
    page.get_by_role("button", name="Learn").click()
    cells = page.locator("[name='case:Tín chỉ nợ']")
    cells.first.fill("6")
    page.get_by_role("button", name="Predict").click()
    expect(page.locator(".working")).to_have_count(1)
    cells.nth(1).fill("12")
    page.get_by_text("Tiếng Việt").click()
    expect(page.locator(".working")).to_contain_text("Tiên nghiệm")
    for place, value in enumerate(("6", "12")):
        expect(cells.nth(place)).to_have_value(value)


def test_a_drafts_marks_survive_quick_clicks_and_leaving_them_asks_first(tab):
    page = tab("/topics/subject?name=Bóng&words=cầu thủ, bàn thắng")
    page.route("**/topics/subject", lambda route: route.fulfill(status=204), times=1)
    for place in (0, 1):
        page.locator("#unsure").get_by_role("button", name="Yes").nth(place).click(no_wait_after=True)
    expect(page.locator("#preview")).to_contain_text("Not saved yet: 2", timeout=30_000)
    page.wait_for_load_state()
    page.locator("h1").click()
    with page.expect_event("dialog") as dialog:
        page.close(run_before_unload=True)
    dialog.value.accept()


def test_pages_tell_the_archives_state_from_a_failed_first_run_to_a_change_of_model(tab, examples, tmp_path):
    def train(*topics):
        phanloai.train([(text, topic) for text, topic in examples if topic in topics]).save(model)

    archive, model, lead = tmp_path / "new.db", tmp_path / "model", "Du khách đổ về bãi biển trong kỳ nghỉ."
    train("the-thao", "giao-duc")
    with Outlet() as outlet:
        crawl(write_feed_list(tmp_path / "feeds.toml", [f"{outlet.url}/gone.rss"]), archive)
    with serving("--db", archive, "--model", model) as address:
        page = tab(address)
        expect(page.locator("main [role=alert]")).to_contain_text(re.compile("1 of 1 feeds failed.*404", re.DOTALL))

        with working_on(archive) as database:
            runs.begin_run(database, "run")
            insert(database, "Khách sạn kín phòng", f"{lead}\nCác tour đều đã hết chỗ.", lead=lead, added=stamp())
            page.reload()
            expect(page.locator("#run")).to_contain_text("in progress")
            expect(page.locator(".facets nav").first.locator("> *")).to_have_text(["All topics 1", "No topic 1"])
        page.reload()
        expect(page.locator("#run")).to_contain_text("interrupted")

        relabel(archive, model)
        train("du-lich", "xe")
        page.get_by_text("Khách sạn kín phòng").click()
        expect(page.locator(".scores th")).to_have_text(["Travel", "Motoring"])
        expect(page.locator(".likely span")).to_have_text(["Travel", "Motoring"])
        expect(page.locator(".prediction")).to_contain_text("The words that put Travel ahead of Motoring")
        assert page.locator("article").inner_text().count(lead) == 1
