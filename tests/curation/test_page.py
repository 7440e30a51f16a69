"""The review page in headless Chromium, against `synet review` in a process of its own."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from synet.records import Pair, SynonymSet

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def serve(project):
    servers = []

    def start(*options):
        command = [sys.executable, "-m", "synet", "review", project.folder, "--port", "0", *options]
        servers.append(server := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        server.address = server.stdout.readline().strip()
        return server

    yield start
    for server in servers:
        server.terminate()
        server.communicate()


@pytest.fixture
def visit(browser):
    """Open a tab. The test fails if a script throws, opens an alert, or asks another site for anything."""
    faults = []
    with browser.new_context() as context:

        def open_tab(server, place=""):
            page, site = context.new_page(), server.address.partition("#")[0]
            page.on("pageerror", faults.append)
            page.on("dialog", faults.append)
            page.on("request", lambda request: faults.append(request) if site not in request.url else None)
            page.goto(server.address + place)
            page.locator("main > *").wait_for()
            return page

        yield open_tab
    assert faults == []


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def standing(project):
    return [str(decision) for decision in project.decisions()]


def wait_for_file(project, text):
    deadline = time.monotonic() + 30
    while text not in (project.folder / "synonyms.txt").read_text():
        assert time.monotonic() < deadline, f"synonyms.txt never got {text}"
        time.sleep(0.05)


def test_review_undo_split_export_restart_and_find_it_all_there(project, serve, visit):
    server = serve()
    page = visit(server)
    expect(page.locator("mark")).to_have_text(["sofa", "couch", "sofa", "couch", "settee", "couch"])
    expect(page.locator("figcaption").first).to_contain_text("words.txt")
    press(page, "a b s a u")
    expect(page.locator(".toast")).to_contain_text("Undone: Accepted increase = decrease")
    expect(page.locator("h1")).to_have_text("increase ~ decrease")
    press(page, "r")
    expect(page.locator("#waiting")).to_have_text("2")

    press(page, "t c a r Enter")
    page.get_by_label("Choose lemon for a split").press("Space")
    page.get_by_role("button", name="Split off").press("Enter")
    expect(page.locator(".sense")).to_have_count(2)
    expect(page.locator(".gap")).to_have_text("✕ refused by you")

    press(page, "6")
    with page.expect_download() as download:
        page.get_by_role("button", name="Solr").press("Enter")
    exported = download.value.path().read_text()
    assert {"couch, settee, sofa", "truck => truck, lorry", "car => car, lemon"} <= set(exported.splitlines())

    server.send_signal(signal.SIGINT)
    assert server.wait() == 0
    assert (project.folder / "synonyms.txt").read_text() == exported
    expect(visit(serve(), "#history").locator(".what")).to_have_text(
        [
            "Split car, automobile, motorcar from car, lemon",
            "Rejected increase ≠ decrease",
            "Accepted increase = decrease",
            "One way: truck → lorry",
            "Accepted sofa = settee",
        ]
    )


def test_a_terms_page_adds_removes_merges_and_shows_contradictions(project, serve, visit, senses):
    page = visit(serve(), "#term?term=芙蓉")
    expect(page.locator(".gap")).to_have_text("✕ refused 0.06")
    page.get_by_label("Evidence for 荷花").click()
    expect(page.locator("#panel mark")).to_have_text(["荷花", "芙蓉"])
    expect(page.locator("#panel blockquote")).to_have_attribute("lang", "zh")
    press(page, "Escape")

    page.get_by_label("Add a term").first.fill("菡萏")
    press(page, "Enter")
    expect(page.get_by_role("link", name="菡萏")).to_be_visible()
    page.get_by_label("Remove 莲花").click()
    expect(page.locator(".sense a")).to_have_count(3)
    page.get_by_role("button", name="Merge…").first.click()
    press(page, "Enter")
    expect(page.locator(".sense")).to_have_count(1)
    assert senses(project, "芙蓉") == ["芙蓉 荷花 菡萏 金丝雀"]

    expect(page.locator("#contradictions")).to_have_text("1")
    press(page, "5")
    expect(page.locator(".contradiction")).to_contain_text("“莲花” and “菡萏” are decided both ways")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".contradiction")).to_have_count(0)


def test_search_threshold_query_and_text_that_looks_like_markup(project, serve, visit):
    page = visit(serve("--token", "0123456789abcdef"))
    press(page, "/ b o n d Enter")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    expect(page.locator("blockquote")).to_have_text(["<img src=x onerror=alert(1)> 007 is =Bond."])
    expect(page.locator("main img")).to_have_count(0)
    page.get_by_label("Search the pairs").fill("")
    page.get_by_label("Filter by origin").select_option("neighbour")
    expect(page.locator("h1")).to_have_text("increase ~ decrease")

    page.get_by_label("Filter by status").press("a")
    expect(page.get_by_label("Filter by status")).to_have_value("accepted")

    press(page, "Escape 4")
    page.get_by_role("slider").fill("0.55")
    expect(page.locator("main h2")).to_have_text("Would add 2 pairs")
    page.get_by_role("slider").fill("0.85")
    expect(page.locator("main h2")).to_have_text("Would drop 1 pair")
    page.get_by_role("button", name="Apply 0.85").click()
    expect(page.locator(".lead")).to_contain_text("from 0.85 up")
    wait_for_file(project, "automobile, car, motorcar")

    press(page, "3")
    page.get_by_role("searchbox", name="Query").fill("red automobile")
    expect(page.locator(".node.added")).to_have_text(["car", "motorcar"])

    press(page, "Escape t b r o m i n Enter")
    page.get_by_role("link", name="bromine").click()
    expect(page.locator("h1")).to_have_text("bromine")
    assert "token" not in page.url
    assert project.history() == []


def test_two_tabs_a_rerun_and_a_kill_lose_nothing(project, run, serve, visit):
    server = serve()
    first, second = visit(server), visit(server)
    press(first, "a")
    expect(first.locator("#waiting")).to_have_text("4")
    run(project.folder, run.sets[1:], run.pairs[::-1])
    press(second, "r")
    expect(second.get_by_role("alert")).to_contain_text("overrules decision 1")
    press(first, "a")
    expect(first.locator("#waiting")).to_have_text("3")
    press(second, "u")
    expect(second.locator(".toast.done")).to_contain_text("Undone: Rejected sofa")
    server.kill()
    assert standing(project) == ["accept sofa = settee", "accept lorry = truck"]
    wait_for_file(project, "couch, settee, sofa")

    server.wait()
    press(first, "a")
    expect(first.get_by_role("alert").first).to_contain_text("Not saved: accept laptop and notebook")
    expect(first.locator("h1")).to_have_text("laptop ~ notebook")


def test_a_long_queue_loads_as_it_goes_and_a_pair_can_join_a_sense(project, run, serve, visit, senses):
    pairs = [Pair("car", f"term{n}", 0.7 - n / 1000, "neighbour", "suggested") for n in range(60)]
    run(project.folder, [SynonymSet(("car", "auto"))], pairs)
    page = visit(serve())
    expect(page.get_by_role("button", name="Accept and merge")).to_be_visible()
    press(page, "m" + " j" * 40)
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(60)
    expect(page.locator("h1")).to_have_text("car ~ term41")
    expect(page.locator("#waiting")).to_have_text("59")
    assert senses(project, "car") == ["auto car term0"]
