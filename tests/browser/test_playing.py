import re

from playwright.sync_api import expect

from tests.browser.steps import (
    asking,
    button,
    confirm_retelling,
    exported,
    exported_votes,
    finish,
    follow,
    key,
    press,
    settle,
    tell,
)


def test_a_whole_loop_reaches_the_export(page, server):
    story = tell(page)
    confirm_retelling(page)
    expect(page.locator(".file .story")).to_be_in_viewport()
    asked = finish(page, "Can’t tell")
    expect(page.locator(".file .story")).to_be_in_viewport()
    assert len(asked) > 2
    expect(page.locator(".slip").last).to_contain_text("Watson’s notebook had the same answer")
    quips = page.locator(".holmes .lead").all_inner_texts()
    assert len(set(quips)) == len(asked)
    assert exported_votes(server, story) == {text: {"neutral": 1} for text in asked}
    expect(page.locator(".figures dd").last).to_have_text(page.inner_text("#total"))

    button(page, "Add to this story").click()
    page.get_by_label("What happened next?").fill("The old vicar rang the heavy bell.")
    button(page, "Tell Watson").click()
    expect(page.locator(".file .story")).to_have_text(f"{story} The old vicar rang the heavy bell.")
    confirm_retelling(page)
    assert not set(finish(page)) & set(asked)

    button(page, "Next case").click()
    expect(page.locator(".file .kicker")).to_have_text("From the files")


def test_the_first_minute(page):
    page.goto("/")
    expect(page.get_by_text("published for research")).to_be_in_viewport()
    page.get_by_role("link", name="Begin your first case").click()
    press(page, "Must be true")
    press(page, "Can’t be true")
    expect(page.get_by_text("“Not said” is not “ruled out”")).to_be_in_viewport()
    for verdict in ("Can’t tell", "Can’t be true", "Nonsense"):
        press(page, verdict)
    assert page.context.cookies() == []
    button(page, "Take a real case").click()
    expect(page.get_by_text("I deduce from my notes")).to_be_in_viewport()
    confirm_retelling(page)
    expect(page.locator(".asking")).to_be_in_viewport(ratio=1)


def test_the_keyboard_alone_will_do(page, server):
    story = tell(page)
    expect(page.locator("#confirm")).to_be_visible()
    while page.evaluate("document.activeElement.id") != "confirm":
        page.keyboard.press("Tab")
    key(page, "Enter")
    expected = {}
    key(page, "s")
    key(page, "u")
    for number, verdict in enumerate(["entailment", "neutral", "contradiction", "nonsense"], 1):
        expected[asking(page)] = {verdict: 1}
        key(page, str(number))
    key(page, "r")
    expect(page.locator(".steps li").first).to_be_visible()
    assert exported_votes(server, story) == expected


def test_a_double_click_answers_one_deduction(page, server):
    story = tell(page)
    confirm_retelling(page)
    first = asking(page)
    button(page, "Must be true").evaluate("button => { button.click(); button.click(); }")
    settle(page)
    assert exported_votes(server, story) == {first: {"entailment": 1}}


def test_a_friend_sees_the_crowd_after_the_verdict_and_cannot_copy_it(page, new_page, server):
    story = tell(page)
    confirm_retelling(page)
    first = asking(page)
    press(page, "Can’t tell")

    friend = new_page()
    follow(friend, page)
    expect(friend.get_by_text("Others said")).to_have_count(0)
    press(friend, "Must be true")
    expect(friend.locator(".aftermath")).to_contain_text("Can’t tell ×1")
    press(friend, "Undo")
    expect(friend.get_by_role("dialog")).to_contain_text("is no vote")
    press(friend, "Keep my answer")
    assert exported_votes(server, story) == {first: {"neutral": 1, "entailment": 1}}
    press(friend, "Undo")
    press(friend, "Undo anyway")
    expect(friend.locator(".asking")).to_contain_text("cannot count")
    press(friend, "Can’t tell")
    expect(friend.get_by_text("no vote, no points")).to_be_visible()
    assert exported_votes(server, story) == {first: {"neutral": 1}}


def test_a_reload_resumes_the_case(page):
    tell(page)
    confirm_retelling(page)
    press(page, "Must be true")
    before = page.inner_text("#log")
    page.goto("/")
    page.get_by_role("link", name="Resume the case").click()
    expect(page.locator("#log")).to_have_text(before, use_inner_text=True)


def test_a_lost_connection_keeps_the_answer_and_retries(page, server):
    story = tell(page)
    confirm_retelling(page)
    first = asking(page)
    page.context.set_offline(True)
    button(page, "Can’t tell").click()
    expect(page.get_by_role("status")).to_contain_text("Your answer is kept")
    page.context.set_offline(False)
    settle(page)
    expect(page.get_by_role("status")).to_be_empty()

    # This time the page is closed before the answer has gone.
    second = asking(page)
    page.route("**/judgments", lambda route: route.abort())
    button(page, "Can’t be true").click()
    expect(page.get_by_role("status")).to_contain_text("Your answer is kept")
    address, context = page.url, page.context
    page.close()
    later = context.new_page()
    later.goto(address)
    expect(later.locator(".aftermath")).to_have_count(2)
    assert exported_votes(server, story) == {first: {"neutral": 1}, second: {"contradiction": 1}}


def test_an_answer_whose_reply_was_lost_counts_once(page, server):
    story = tell(page)
    confirm_retelling(page)
    first = asking(page)
    page.route("**/judgments", lambda route: route.fetch() and route.abort(), times=1)
    press(page, "Can’t tell")
    expect(page.get_by_role("status")).to_be_empty()
    assert asking(page) != first
    assert exported_votes(server, story) == {first: {"neutral": 1}}


def test_a_bad_story_gets_watsons_answer_and_stays_in_the_box(page):
    page.goto("/tell")
    box = page.get_by_label("Your story")
    for typed, answer in [("", "silent"), ("Tom ran. " * 250, "2,000"), ("The red door.", "nothing happens")]:
        box.fill(typed)
        button(page, "Tell Watson").click()
        expect(page.get_by_role("alert")).to_contain_text(answer)
        expect(box).to_have_value(typed)
    page.reload()
    expect(box).to_have_value("The red door.")


def test_a_player_mends_a_rejected_line_and_nonsense(page, server):
    story = tell(page)
    button(page, re.compile("^Wrong")).click()
    press(page, re.compile("The rest is right|Go on"))
    written = [f"Someone {verb} <b>something</b>." for verb in ("did", "saw")]
    for sentence in written:
        button(page, "Write it properly").click()
        page.get_by_label("What should Watson have said?").fill(sentence)
        page.keyboard.press("Enter")
        expect(page.get_by_text(f"“{sentence}”")).to_be_visible()
        press(page, "Nonsense")
    assert [
        pair["hypothesis"] for pair in exported(server, story) if pair["source"] == "correction"
    ] == written


def test_the_case_of_the_day(page):
    page.goto("/")
    title = page.locator(".offer h2").inner_text()
    button(page, "Take today’s case").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    confirm_retelling(page)
    finish(page)
    solution = page.inner_text(".solution")
    expect(page.locator(".solution")).to_be_in_viewport()
    page.reload()
    expect(page.locator(".solution")).to_have_text(solution, use_inner_text=True)
    page.goto("/casebook")
    expect(page.locator("#mysteries")).to_contain_text(title)
    page.goto("/")
    expect(page.get_by_text("1 day running")).to_be_visible()
    expect(page.get_by_role("link", name="Closed: read it again")).to_be_visible()


def test_a_promotion_and_a_badge_are_announced(page):
    for _ in range(12):
        tell(page)
        confirm_retelling(page)
        if page.inner_text("#rank") != "Baker Street Irregular":
            break
    expect(page.locator(".telegram")).to_contain_text("Watson now takes up")
    finish(page)
    expect(page.get_by_text("New badge: Raconteur")).to_be_visible()


def test_lestrade_is_heard_after_the_verdict(page, server):
    story = tell(page)
    confirm_retelling(page)
    first, opinion = asking(page), None
    for _ in range(60):  # he works in the background
        if opinion := next(
            pair["lestrade"] for pair in exported(server, story) if pair["hypothesis"] == first
        ):
            break
    expect(page.get_by_text("Lestrade")).to_have_count(0)
    press(page, "Can’t tell" if opinion == "entailment" else "Must be true")
    expect(page.locator(f".lestrade .tag.{opinion}")).to_be_visible()


def test_the_share_button_gives_the_link(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    story = tell(page)
    button(page, "Share").click()
    expect(page.get_by_role("status")).to_contain_text("Link copied")
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(page.get_by_text(story)).to_be_visible()


def test_the_day_of_telling_is_shown_only_while_a_dated_pair_is_asked(page):
    dateline = "Told on Saturday 2 January 2027."
    tell(page)
    expect(page.locator("#confirm")).to_be_visible()
    page.route(
        "**/retelling", lambda route: route.fulfill(json=route.fetch().json() | {"dateline": dateline})
    )
    confirm_retelling(page)
    expect(page.locator(".file").get_by_text(dateline)).to_be_in_viewport()
    press(page, "Must be true")
    expect(page.locator("#dateline")).to_be_hidden()
