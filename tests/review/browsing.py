"""Steps that the browser tests share."""

import time

from playwright.sync_api import expect


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def rows(page):
    return page.get_by_role("listbox").get_by_role("option")


def said(page, text):
    expect(page.locator("#said")).to_contain_text(text)


def alerted(page, text):
    expect(page.get_by_role("alert").filter(has_text=text).first).to_be_visible()


def settled(page):
    """Wait until nothing is being saved or fetched."""
    expect(page.locator("#saving")).not_to_contain_text("Saving")
    expect(page.locator("[aria-busy=true], [inert]")).to_have_count(0)


def made(project):
    return [(decision.action, *decision.left, *decision.right) for decision in project.decisions()]


def lines(project):
    """The rules in synonyms.txt, once the server has brought it up to date."""
    deadline = time.monotonic() + 60
    while not project.file_is_current:
        assert time.monotonic() < deadline, "synonyms.txt stays out of date"
        time.sleep(0.05)
    text = (project.folder / "synonyms.txt").read_text(encoding="utf-8")
    return {line for line in text.splitlines() if line and not line.startswith("#")}
