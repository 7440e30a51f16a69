"""No failure is silent, no gesture decides twice, and no tab writes to another project or from a stale view."""

import shutil
import signal
from urllib.parse import urlsplit

from playwright.sync_api import expect

from synet.project import Project
from synet.records import Pair, SynonymSet

from .browsing import alerted, button, lines, made, press, rows, said, settled


def hide(page):
    """As a tab in the background does, it stops looking for changes."""
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")


def test_an_old_tab_leaves_another_project_on_its_port_alone(project, run, tmp_path, serve, visit):
    server = serve(project)
    page = visit(server)
    press(page, "a")
    settled(page)
    server.terminate()
    server.wait()

    press(page, "a")
    alerted(page, "Not saved: Accepted lorry = truck")
    expect(page.locator("h1")).to_have_text("lorry ~ truck")

    other = run(tmp_path / "other")
    other.decide("accept", "sofa", "settee")
    serve(other, port=urlsplit(server.address).port)
    alerted(page, "now serves another project, “other”")
    press(page, "u r")
    alerted(page, "Not saved: Undo")
    alerted(page, "Not saved: Rejected lorry ≠ truck")
    assert made(other) == made(project) == [("accept", "sofa", "settee")]

    page.get_by_label("Filter by status").select_option("accepted")
    expect(page.locator(".pairs .failure")).to_contain_text("another project")
    expect(rows(page)).to_have_count(0)
    button(page, "Open it").click()
    expect(page.locator("#project-name")).to_have_text("other")


def test_a_failed_write_and_a_server_that_hangs_are_told_and_made_good(project, serve, visit):
    server = serve(project)
    page, file = visit(server), project.folder / "synonyms.txt"
    file.unlink()
    file.mkdir()
    press(page, "a")
    alerted(page, "synonyms.txt is out of date")
    file.rmdir()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert any("settee" in line and "sofa" in line for line in lines(project))

    server.send_signal(signal.SIGSTOP)
    press(page, "a a")
    expect(page.locator("#saving")).to_have_text("Saving 2…")
    expect(rows(page).filter(has_text="saving")).to_have_count(2)
    alerted(page, "does not answer")
    with page.expect_event("dialog") as prompt:
        page.close(run_before_unload=True)
    prompt.value.dismiss()
    server.send_signal(signal.SIGCONT)
    expect(page.locator("#saving")).to_have_text("Saved")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert len(made(project)) == 3


def test_a_stale_tab_is_refused_and_caught_up_and_a_kill_loses_nothing(project, run, serve, visit, senses):
    server = serve(project)
    stale, other = visit(server, "#term?term=car"), visit(server, "#term?term=car")
    hide(stale)
    other.get_by_label("Remove lemon").click()
    said(other, "Removed lemon")
    stale.get_by_label("Add a term").fill("auto")
    press(stale, "Enter")
    alerted(stale, "Not saved: Added auto")
    expect(stale.locator(".sense a")).to_have_text(["automobile", "motorcar"])
    expect(stale.get_by_label("Add a term")).to_have_value("auto")
    press(stale, "Enter")
    expect(other.get_by_role("link", name="auto", exact=True)).to_be_visible()
    assert senses(project, "car") == ["auto automobile car motorcar"]
    assert not any("lemon" in line for line in lines(project))

    # Nor does a tab build on a set that its own last change has outdated.
    server.send_signal(signal.SIGSTOP)
    other.get_by_label("Remove motorcar").click()
    other.get_by_label("Add a term").fill("wheels")
    press(other, "Enter")
    server.send_signal(signal.SIGCONT)
    alerted(other, "Not saved: Added wheels")
    settled(other)
    assert senses(project, "car") == ["auto automobile car"]
    press(other, "Escape u")
    said(other, "Undone: Removed motorcar")
    settled(other)

    other.get_by_label("Add a term").fill("car")
    press(other, "Enter")
    alerted(other, "Nothing to add")

    run(project.folder, run.sets[1:], run.pairs[::-1])
    press(stale, "Escape u")
    said(stale, "Undone: Added auto")
    server.kill()
    assert [decision[:2] for decision in made(project)] == [("remove", "lemon")]
    assert not any("auto," in line for line in lines(project))


def test_a_contradiction_between_two_clones_is_settled_once(project, tmp_path, serve, visit):
    clone = Project(shutil.copytree(project.folder, tmp_path / "clone"))
    project.decide("accept", "lorry", "truck", by="first")
    clone.decide("reject", "lorry", "truck", by="second")
    server = serve(project)
    stale, other = visit(server, "#history"), visit(server, "#history")
    shutil.copytree(clone.folder / "decisions", project.folder / "decisions", dirs_exist_ok=True)
    expect(stale.locator("#contradictions")).to_have_text("1")
    expect(stale.locator(".contradiction li")).to_have_count(2)
    assert "lorry, truck" not in lines(project)

    hide(stale)
    other.locator(".contradiction li", has_text="Rejected").get_by_role("button", name="Undo").click()
    said(other, "Undone: Rejected lorry")
    button(stale.locator(".contradiction li", has_text="Rejected"), "Confirm").click()
    alerted(stale, "already settled")
    expect(stale.locator(".contradiction")).to_have_count(0)
    assert "lorry, truck" in lines(project)


def test_one_gesture_makes_one_decision(project, run, serve, visit):
    pairs = [Pair("car", f"term{n}", 0.7 - n / 1000, "neighbour", "suggested") for n in range(9)]
    run(project.folder, [SynonymSet(("car", "auto", "motor", "wheels"))], pairs)
    page = visit(serve(project))

    def hold(key):
        for _ in range(6):
            page.keyboard.down(key)
        page.keyboard.up(key)

    def count():
        settled(page)
        return len(made(project))

    button(page, "Reject").dblclick()
    hold("Enter")
    hold("Space")
    assert count() == 1
    hold("r")
    assert count() == 2
    button(page, "Reject").focus()
    hold("Enter")
    assert count() == 3
    # Keys that come faster than the answers are not stale for that, though each names the same term.
    press(page, "r r r")
    assert count() == 6
    button(page.locator(".actions"), "Undo").dblclick(delay=100)
    assert count() == 5
    press(page, "k r u")
    said(page, "Undone")
    assert count() == 4

    press(page, "t c a r Enter")
    page.get_by_label("Remove auto").dblclick(delay=150)
    assert count() == 5
    expect(page.get_by_role("alert")).to_have_count(0)
