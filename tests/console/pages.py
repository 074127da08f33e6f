"""Reading and driving console pages."""

import html
import re

from django.utils.html import strip_tags
from playwright.sync_api import expect

from guard.review.models import Case


def text(response, status=200):
    """What a person would read on the page."""
    assert response.status_code == status, strip_tags(response.text)
    return " ".join(html.unescape(strip_tags(response.text)).split())


def field(response, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', response.text)[1])


def secret(response):
    return re.search(r'<pre class="secret">(.+?)</pre>', response.text)[1]


def case_of(memory):
    return Case.objects.filter(target_id=memory["id"]).latest("created_at")


def case_path(tenant, memory):
    return tenant.path(f"queue/{case_of(memory).id}/")


def memory_path(tenant, memory, action=""):
    return tenant.path(f"memories/{memory['id']}/{action}")


def statuses(*memories):
    return [case_of(memory).status for memory in memories]


def press(page, *keys):
    """Shortcuts are ignored while a page loads, so wait as a person would."""
    for key in keys:
        page.wait_for_load_state()
        expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
        page.keyboard.press(key)


def click(page, button):
    page.get_by_role("button", name=button).click()


def expect_heading(page, words):
    expect(page.get_by_role("heading", level=1)).to_contain_text(words)


def expect_news(page, words):
    expect(page.get_by_role("status")).to_contain_text(words)
