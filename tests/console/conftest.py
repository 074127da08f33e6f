import os
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 20_000
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")
REPORT_VIOLATIONS = """document.addEventListener("securitypolicyviolation", (event) =>
    console.error(`Content Security Policy: ${event.violatedDirective} ${event.blockedURI}`))"""

expect.set_options(timeout=PATIENCE_MS)


def find_browser(playwright):
    if chosen := os.environ.get("MEMGUARD_TEST_BROWSER"):
        return chosen
    if installed := next(filter(None, map(shutil.which, BROWSER_NAMES)), None):
        return installed
    if Path(playwright.chromium.executable_path).exists():
        return playwright.chromium.executable_path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up("No browser: install Chromium, or set MEMGUARD_TEST_BROWSER to its path.")


# Playwright holds the thread's event loop while it is open, so tests/conftest.py runs this folder last.
@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=find_browser(playwright), args=["--disable-background-networking"]
        )
        yield launched
        launched.close()


@pytest.fixture
def browse(browser, server):
    """Open a page as a member. A script error, a CSP violation, a 5xx or an outside request fails."""
    contexts, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def note_outside(request):
        if not request.url.startswith((f"{server.url}/", "data:")):
            faults.append(f"outside request: {request.url}")

    def note_failure(response):
        if response.status >= 500 or (response.status == 404 and "/static/" in response.url):
            faults.append(f"{response.status}: {response.url}")

    def open_page(member, path, **options):
        context = browser.new_context(base_url=server.url, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("console", note_violation)
        context.on("request", note_outside)
        context.on("response", note_failure)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        if member:
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": member.cookies[name].value, "url": server.url}])
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def reviewer(tenant):
    return tenant.member("reviewer")


@pytest.fixture
def admin(tenant):
    return tenant.member("admin")
