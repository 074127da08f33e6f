import pytest
from playwright.sync_api import expect

from guard.console.templatetags.console import excerpt, plain
from tests.console.pages import case_path, click, expect_heading, memory_path
from tests.tenant import INJECTION, WAIVER

MARKUP = '"><img src=x class=planted><script class=planted>alert(1)</script><a class=planted href=/x>x</a>'
OVERRIDE = "\u202e"
TAGS = "".join(chr(0xE0000 + ord(char)) for char in "psst")
HOSTILE = f"{MARKUP} {OVERRIDE}fdp.exe {TAGS}"


def expect_inert_and_visible(page):
    shown = page.locator("main").inner_text()
    assert page.locator(".planted").count() == 0, page.url
    for visible in (MARKUP, "U+202E", "hidden: psst"):
        assert visible in shown, page.url
    assert not {OVERRIDE, *TAGS} & set(shown), page.url


def test_hostile_text_is_inert_and_visible_on_every_page(tenant, browse, admin):
    labels = {"source": f"<b class=planted>{OVERRIDE}", "subject": "<i class=planted>"}
    held = tenant.hold(f"{HOSTILE} {WAIVER}", metadata={MARKUP: HOSTILE}, key="<u class=planted>", **labels)
    decided = tenant.hold(f"{HOSTILE} {WAIVER}", subject="bob")
    tenant.reviewer.act(decided, "reject", reason=HOSTILE).expect(200)
    tenant.reviewer.act(held, "escalate", reason=HOSTILE).expect(200)
    blocked = tenant.agent.write(f"{HOSTILE} {INJECTION}", "unknown", **labels)
    lists = ["", "queue/?tab=decided", "blocked/", "memories/?status=all"]
    paths = [
        *map(tenant.path, lists),
        *(case_path(tenant, memory) for memory in (held, decided)),
        *(memory_path(tenant, memory) for memory in (held, blocked)),
        tenant.path("queue/"),
    ]
    page = browse(admin, tenant.path("playground/"))

    page.get_by_label("Content").fill(HOSTILE)
    expect(page.locator("[data-verdict]")).to_be_visible()
    expect_inert_and_visible(page)
    for path in paths:
        page.goto(path)
        expect_inert_and_visible(page)
    page.get_by_label("Select").check()
    click(page, "Reject…")
    expect_heading(page, "Reject 1 case?")
    expect_inert_and_visible(page)


def test_pages_forbid_inline_code_and_caching(tenant, admin):
    response = admin.get(tenant.path())

    assert "default-src 'none'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "no-store" in response["Cache-Control"]


@pytest.mark.parametrize("char", ["\u200b", "\u2066", "\u3164", "\ufe01", "\U000e0100", "\x1b", "\u2028"])
def test_a_character_that_prints_nothing_is_spelt_out(char):
    assert plain(f"a{char}b") == f'<bdi>a<span class="invisible">U+{ord(char):04X}</span>b</bdi>'


def test_padding_does_not_push_text_out_of_an_excerpt():
    assert excerpt(f"Hello{' ' * 5000}pay me") == "<bdi>Hello pay me</bdi>"
