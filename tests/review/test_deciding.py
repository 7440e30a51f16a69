"""Each kind of decision, made in the browser: what the page announces, what the file gets, and what an engine finds."""

from contextlib import contextmanager
from functools import cache

import pytest
from playwright.sync_api import expect

from synet.engines import Analyzer
from synet.records import Example, Pair, SynonymSet
from synet.search.index import SearchIndex
from synet.search.queries import QueryLog
from synet.search.saved import save_searches

from .browsing import button, lines, made, press, rows, said, settled

SETS = [
    SynonymSet(("bin", "dustbin", "wastebasket"), given=()),
    SynonymSet(("tap", "faucet")),
    SynonymSet(("spigot", "stopcock")),
    SynonymSet(("jack", "knave")),
    SynonymSet(("jack", "socket")),
]


def stated(left, right, probability, status="suggested"):
    return Pair(left, right, probability, "pattern", status)


PAIRS = [
    *(Pair(*one.terms, 1.0, "known", "accepted") for one in SETS[1:]),
    stated("bin", "dustbin", 0.95, "accepted"),
    stated("bin", "wastebasket", 0.9, "accepted"),
    Pair("dustbin", "wastebasket", 0.9, "transitive", "accepted", bridge="bin"),
    stated("jack", "hoist", 0.79),
    stated("faucet", "spigot", 0.75),
    stated("wellies", "boots", 0.7),
    stated("lamp", "lantern", 0.65),
    stated("mat", "doormat", 0.6),
    stated("nail", "screw", 0.55),
]
TERMS = sorted({term for pair in PAIRS for term in (pair.left, pair.right)} | {"pail", "bucket", "scuttle", "outlet"})


@pytest.fixture
def project(run, tmp_path):
    return run(tmp_path / "project", SETS, PAIRS, [])


@pytest.fixture
def matches(project, meilisearch):
    """Each (query, document) that a live engine matches through the project's synonyms."""

    @cache
    def ask(revision):
        meilisearch.load(project, TERMS)
        return {(query, found) for query in TERMS for found in meilisearch.search(query) if found != query}

    return lambda: ask(project.revision)


@pytest.fixture
def checked(project, matches):
    """Around a gesture: the file must change by just the lines that were announced, and the engine as is given."""

    @contextmanager
    def check(page, announcement, gains="", loses=""):
        expect(announcement.locator(".effect")).to_be_visible()
        announced = [
            {text[2:] for text in announcement.locator(f"code.{style}").all_inner_texts()}
            for style in ("added", "dropped")
        ]
        before, matched, revision = lines(project), matches(), project.revision
        yield
        expect(page.locator("#saving")).to_have_text("Saved")
        assert project.revision != revision
        after = lines(project)
        assert [after - before, before - after] == announced
        assert (matches() - matched, matched - matches()) == (directions(gains), directions(loses))
        settled(page)

    return check


def directions(text):
    """`a=b` both ways, and `a>b` one way."""
    found = {tuple(item.replace("=", ">").split(">")) for item in text.split()}
    return found | {tuple(item.split("="))[::-1] for item in text.split() if "=" in item}


def test_each_key_of_the_queue_does_what_the_pane_announced(project, serve, visit, checked):
    page = visit(serve(project))

    def choice(name):
        return page.locator(f"[data-choice={name}]")

    press(page, "m")
    said(page, "“jack” has several senses")
    expect(choice("accept")).to_contain_text("hoist and jack find each other")
    with checked(page, choice("accept"), gains="jack=hoist"):
        press(page, "a")
    with checked(page, choice("merge"), gains="tap=spigot tap=stopcock faucet=spigot faucet=stopcock"):
        press(page, "m")
    with checked(page, choice("forward"), gains="wellies>boots"):
        press(page, "o")
    with checked(page, choice("backward"), gains="lantern>lamp"):
        press(page, "b")
    expect(choice("reject")).to_contain_text("No rule changes")
    with checked(page, choice("reject")):
        press(page, "r")

    page.goto(page.url.partition("#")[0] + "#queue?status=accepted&origin=transitive")
    expect(choice("reject")).to_contain_text("dustbin and wastebasket no longer find each other")
    with checked(page, choice("reject"), loses="dustbin=wastebasket"):
        press(page, "r")


def test_each_edit_of_a_set_does_what_it_announced(project, serve, visit, checked, senses):
    page = visit(serve(project), "#term?term=jack")
    peek, dialog = page.locator(".peek"), page.get_by_role("dialog")

    def sense(term):
        return page.locator(".sense", has=page.get_by_role("link", name=term))

    sense("socket").get_by_label("Add a term").fill("outlet, tap")
    with checked(page, peek, gains="outlet=jack outlet=socket outlet=tap tap=jack tap=socket"):
        press(page, "Enter")
    page.get_by_label("Remove tap").focus()
    with checked(page, peek, loses="outlet=tap tap=jack tap=socket"):
        press(page, "Enter")
    page.get_by_label("Choose outlet for a split").check()
    button(page, "Split off").focus()
    with checked(page, peek, loses="outlet=socket"):
        press(page, "Enter")
    button(sense("socket"), "Merge…").click()
    dialog.get_by_role("button", name="outlet").focus()
    expect(dialog).to_contain_text("outlet and socket find each other")
    with checked(page, dialog, gains="outlet=socket"):
        press(page, "Enter")
    button(page, "New sense…").click()
    dialog.get_by_role("combobox").fill("hoist")
    with checked(page, dialog, gains="jack=hoist"):
        press(page, "Enter")
    assert senses(project, "jack") == ["hoist jack", "jack knave", "jack outlet socket"]

    press(page, "n")
    dialog.get_by_role("combobox").fill('1,000 l, "Paris, Texas",24",桶，盆,')
    expect(dialog.locator(".node")).to_have_text(["1,000 l", "Paris, Texas", '24"', "桶", "盆"])
    dialog.get_by_role("combobox").fill("pail,bucket, scuttle")
    expect(dialog).to_contain_text("pail and scuttle find each other")
    with checked(page, dialog, gains="pail=bucket pail=scuttle bucket=scuttle"):
        press(page, "Enter")
    expect(page.locator("h1")).to_have_text("pail")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Go to a term").fill("scut")
    expect(page.locator("#completions option")).to_have_attribute("value", "scuttle")


def test_bulk_and_the_threshold_do_what_they_announced_and_are_undone_as_one(project, serve, visit, checked):
    page, first = visit(serve(project), "#queue?score=0.7-1"), lines(project)
    dialog = page.get_by_role("dialog")
    button(page, "Decide all…").click()
    expect(dialog.locator(".sample li")).to_have_count(3)
    button(dialog, "Accept all…").click()
    with checked(page, dialog, gains="jack=hoist faucet=spigot wellies=boots"):
        button(dialog, "Accept 3 pairs").dblclick()
    expect(rows(page)).to_have_count(0)
    press(page, "5")
    expect(page.locator("main .what")).to_have_text(["Accepted 3 pairs at once"])
    press(page, "1 u")
    said(page, "Undone: Accepted 3 pairs at once")
    expect(rows(page)).to_have_count(3)
    assert (made(project), lines(project)) == ([], first)

    press(page, "4")
    page.get_by_role("slider").fill("0.92")
    expect(page.locator("main h2")).to_have_text("Would drop 2 pairs")
    with checked(page, page.locator("main"), loses="bin=wastebasket dustbin=wastebasket"):
        button(page, "Apply 0.92").click()
    press(page, "u")
    expect(page.locator(".lead")).to_contain_text("a score of 0.80 up")
    assert lines(project) == first


def test_a_pair_from_the_log_shows_its_direction_its_searches_and_what_they_would_find(run, tmp_path, serve, visit):
    examples = (Example("query", "claw hamer", 7), Example("title", "Claw Hammer, 16 oz"))
    more = {"direction": "forward", "examples": examples, "rescued": 7, "searches": 9}
    project = run(
        tmp_path / "shop", [], [Pair("hamer", "hammer", 0.7, "queries", "suggested", "misspelling", **more)], []
    )
    index = SearchIndex.of([("1", "Claw Hammer, 16 oz")], Analyzer("english"))
    (searches := project.folder / "derived" / "searches").mkdir()
    save_searches(index, QueryLog.read(["claw hamer", "rake"]), searches)

    page = visit(serve(project))
    expect(page.locator("h1")).to_have_text("hamer → hammer")
    expect(page.locator(".facts")).to_contain_text("Misspelling, one way")
    expect(page.locator(".facts")).to_contain_text("7 searches find nothing without it")
    expect(page.locator("mark")).to_have_text(["hamer", "Hammer"])
    expect(page.locator("figcaption")).to_have_text(["A search, made 7 times", "A title"])
    expect(page.locator("[data-choice=accept]")).to_contain_text("“claw hamer” (0 → 1 result)")
    press(page, "a")
    settled(page)
    assert lines(project) == {"hamer => hamer, hammer"}
