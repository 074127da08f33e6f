from itertools import cycle

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.console.pages import case_path, memory_path
from tests.tenant import INJECTION, PREFERENCE, ROUTING

SIDEWAYS = """[...document.querySelectorAll("html, body *")]
    .filter((e) => e.matches("html") || /auto|scroll/.test(getComputedStyle(e).overflowX))
    .filter((e) => e.scrollWidth > e.clientWidth)
    .map((e) => `${e.tagName}.${e.className}`)"""
WCAG_FAULTS = """axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], resultTypes: ["violations"]})
    .then((found) => found.violations.map((rule) => `${rule.id}: ${rule.nodes[0].html}`))"""
LISTS = ["", "queue/", "queue/?tab=low", "queue/?tab=decided", "blocked/", "memories/?status=all"]
OTHERS = [
    "export/",
    *("playground/", "policy/", "keys/", "members/", "alerts/", "alerts/settings/", "alerts/channels/"),
    *("audit/", "audit/?category=reads", "audit/report/", "audit/packs/", "audit/checkpoints/"),
    "imports/",
]
ENGINE = ["conflicts/", "graph/", "spaces/", "spaces/team/", "quality/", "classifier/", "decay/"]


def test_pages_fit_a_phone_and_pass_the_accessibility_checker(tenant, browse, admin):
    unbroken = "w" * 100
    held = tenant.hold(f"{ROUTING} {unbroken}", subject=unbroken, source=unbroken, key=unbroken)
    tenant.hold(PREFERENCE)
    tenant.key(name=unbroken[:60], subjects=[unbroken]).call("GET", "audit/verify/").expect(403)
    tenant.agent.write(INJECTION, "unknown", subject=unbroken)
    tenant.space("team")
    conflict = tenant.contest(subject=unbroken)
    skill = tenant.agent.skill(f"Run `sudo {unbroken}`.", name=unbroken[:60], files={unbroken: unbroken})
    incident = tenant.incident(unbroken)
    paths = [
        *map(tenant.path, ["incidents/", "incidents/new/"]),
        *(tenant.path(f"incidents/{incident}/{tab}") for tab in ("timeline/", "rollback/", "post-mortem/")),
        *map(tenant.path, ["skills/", f"skills/{skill['id']}/", f"skills/{skill['name']}/", "submit-skill/"]),
        *map(tenant.path, [*LISTS, *OTHERS, *ENGINE, f"conflicts/{conflict['id']}/"]),
        *(case_path(tenant, held), memory_path(tenant, held), memory_path(tenant, conflict["old"])),
    ]
    page = browse(admin, "/password/", viewport={"width": 390, "height": 800})

    page.add_init_script(AXE_SCRIPT)

    faults = {}
    for path, scheme in zip(paths, cycle(["light", "dark"])):
        page.emulate_media(color_scheme=scheme)
        assert page.goto(path).ok
        if found := page.evaluate(SIDEWAYS) + page.evaluate(WCAG_FAULTS):
            faults[path] = found

    assert faults == {}
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="API keys").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("API keys")


def test_the_api_docs_render_with_no_outside_request(browse):
    page = browse(None, "/api/docs/")

    expect(page.locator('[data-path="/api/v1/alerts/"]')).to_be_visible()
