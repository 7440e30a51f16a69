"""The review page's views, and the place that its address keeps."""

import re
import signal

from playwright.sync_api import expect

from synet.project import Project
from synet.records import Pair, SynonymSet

from .browsing import button, lines, made, press, rows, said, settled

JARGON = re.compile("bridge|verifier|transitive", re.IGNORECASE)


def test_review_undo_split_export_restart_and_find_it_all_there(project, serve, visit):
    server = serve(project)
    page = visit(server)
    expect(page.locator("mark")).to_have_text(["sofa", "couch", "sofa", "couch", "settee", "couch"])
    expect(page.locator("figcaption").first).to_contain_text("words.txt")
    expect(page.locator("body")).not_to_contain_text(JARGON)
    press(page, "m b s a u")
    said(page, "Undone: Accepted increase = decrease")
    expect(page.locator("h1")).to_have_text("increase ~ decrease")
    press(page, "r")
    expect(page.locator("#waiting")).to_have_text("2")

    press(page, "t c a r Enter")
    page.get_by_label("Choose lemon for a split").press("Space")
    button(page, "Split off").press("Enter")
    expect(page.locator(".sense")).to_have_count(2)
    expect(page.locator(".gap")).to_have_text("✕ kept apart by you")
    expect(page.locator("body")).not_to_contain_text(JARGON)

    press(page, "6")
    with page.expect_download() as download:
        page.get_by_role("button", name="Solr").press("Enter")
    exported = download.value.path().read_text(encoding="utf-8")
    assert {"couch, settee, sofa", "truck => truck, lorry"} <= set(exported.splitlines())

    server.send_signal(signal.SIGINT)
    assert server.wait() == 0
    assert (project.folder / "synonyms.txt").read_text(encoding="utf-8") == exported
    expect(visit(serve(project), "#history").locator(".what")).to_have_text(
        [
            "Split car, lemon from car, automobile, motorcar",
            "Rejected increase ≠ decrease",
            "Accepted increase = decrease",
            "One way: truck → lorry",
            "Merged sofa, couch with couch, settee",
        ]
    )


def test_search_sets_threshold_query_and_text_that_looks_like_markup(project, serve, visit):
    project.set_threshold(0.805)
    project.decide("new-set", ["kids’ menu", "children’s menu"])
    page = visit(serve(project, "--token", "0123456789abcdef"))
    press(page, "/ b o n d Enter")
    expect(rows(page)).to_have_count(1)
    expect(page.locator("blockquote")).to_have_text(["<img src=x onerror=alert(1)> 007 is =Bond."])
    expect(page.locator("main img")).to_have_count(0)
    page.get_by_label("Search the pairs").fill("")
    page.get_by_label("Filter by origin").press("ArrowDown")
    expect(page.locator("h1")).to_have_text("lorry ~ truck")
    press(page, "a")
    said(page, "Accepted lorry = truck")

    press(page, "4")
    expect(page.locator("h1")).to_have_text("Threshold 0.805")
    expect(page.get_by_role("button", name="Apply")).to_have_count(0)
    page.get_by_role("slider").fill("0.55")
    expect(page.locator("main h2")).to_have_text("Would add 1 pair")
    press(page, "u")
    expect(page.locator("main h2")).to_have_text("Would add 2 pairs")

    press(page, "3")
    page.get_by_role("searchbox", name="Query").fill("kids’ menu")
    page.reload()
    expect(page.locator(".node.added")).to_have_text(["children’s menu"])

    press(page, "Escape 2")
    page.get_by_label("Search the sets").fill("芙")
    expect(page.locator("main li")).to_have_count(2)
    page.get_by_role("link", name="芙蓉").first.click()
    expect(page.locator(".gap")).to_have_text("✕ kept apart · 0.06")
    page.get_by_label("Evidence for 荷花").click()
    expect(page.locator("#panel mark")).to_have_text(["荷花", "芙蓉"])
    expect(page.locator("#panel blockquote")).to_have_attribute("lang", "zh")

    press(page, "Escape t b r o m i n Enter")
    page.get_by_role("link", name="bromine").click()
    expect(page.locator("h1")).to_have_text("bromine")
    assert "token" not in page.url


def test_the_place_outlasts_a_reload_and_an_undo_and_fits_a_phone(project, run, serve, visit):
    pairs = [Pair("car", f"term{n}", 0.7 - n / 2000, "neighbour", "suggested") for n in range(600)]
    run(project.folder, [SynonymSet(("car", f"sense{n}")) for n in range(7)], pairs, [])
    project.read_sheet([("old", "older", "accept"), ("new", "newer", "reject")])
    quick = Project(project.folder, refresh=False)
    for number in range(105):
        quick.decide("reject", "bus", f"word{number}")
    page = visit(serve(project))
    page.get_by_label("Filter by origin").select_option("neighbour")
    settled(page)
    press(page, " j" * 40)
    expect(rows(page)).to_have_count(100)
    press(page, " j" * 20 + " r")
    settled(page)
    expect(page).to_have_url(re.compile(f"at={project.pairs('suggested')[60].rank}$"))
    page.reload()
    expect(page.locator("h1")).to_have_text("car ~ term61")
    expect(page.get_by_label("Filter by origin")).to_have_value("neighbour")
    press(page, "u")
    expect(page.locator("h1")).to_have_text("car ~ term60")
    expect(page.locator(".tally")).to_contain_text("600 pairs")
    page.goto(page.url.partition("#")[0] + f"#queue?at={project.pairs('suggested')[590].rank}")
    expect(page.locator("h1")).to_have_text("car ~ term590")
    button(page, "List again").click()
    expect(page.locator("h1")).to_have_text("car ~ term0")

    page.set_viewport_size({"width": 390, "height": 740})
    press(page, "r")
    settled(page)
    expect(page.get_by_role("link", name="Export")).to_be_in_viewport(ratio=1)
    expect(rows(page).nth(3)).to_be_in_viewport(ratio=1)
    button(page, "Reject").click(trial=True)

    press(page, "5")
    button(page, "Older decisions").dblclick()
    expect(page.locator(".what")).to_have_count(108)
    page.locator("main li").last.get_by_role("button").click()
    said(page, "Undone: Decided 2 pairs at once")
    settled(page)
    expect(page.locator(".what")).to_have_count(108)
    page.get_by_label("Search the decisions").fill("word104")
    expect(page.locator(".what")).to_have_text(["Rejected bus ≠ word104"])

    page.goto(page.url.partition("#")[0] + "#term?term=car&start=6")
    button(page, "Merge…").click()
    expect(page.locator(".candidates button")).to_have_count(6)
    assert (len(made(project)), any("older" in line for line in lines(project))) == (106, False)
