import re
from datetime import timedelta
from itertools import product

import pytest
from django.utils import timezone

from guard.console import counting, figures
from guard.console.templatetags.console import tally
from guard.memories import weight
from guard.policy.decay import Decay
from guard.upkeep import fading


@pytest.mark.parametrize(
    ("asked", "number", "count", "has_next"),
    [
        ("1", 1, "4+", True),
        ("2", 2, "7", True),
        ("4", 4, "7", False),
        ("9" * 30, 4, "7", False),
        ("x", 1, "4+", True),
    ],
)
def test_a_count_stops_early_and_every_page_can_be_reached(
    tenant, monkeypatch, asked, number, count, has_next
):
    monkeypatch.setattr(counting, "CAP", 4)
    monkeypatch.setattr(counting, "PAGE_SIZE", 2)
    for _ in range(7):
        tenant.key()

    page = counting.page_of(tenant.workspace.keys.order_by("id"), asked)

    assert (page.number, tally(page.paginator.count), page.has_next()) == (number, count, has_next)


def test_kept_figures_say_so_and_can_be_counted_again(tenant, admin, monkeypatch):
    def shown(query=""):
        return int(re.search(r"Active memories</span><b>(\d+)", admin.get(tenant.path(query)).text)[1])

    monkeypatch.setattr(figures, "LARGE", 1)
    tenant.agent.write("My branch is Leeds.")
    assert "Count again" not in admin.get(tenant.path("")).text
    tenant.agent.write("My branch is Leeds.", subject="bob")
    assert shown() == 2
    tenant.agent.write("My branch is Leeds.", subject="carol")

    assert shown() == 2
    assert shown("?recount=yes") == 3
    for path in ("", "quality/", "decay/"):
        assert "Count again" in admin.get(tenant.path(path)).text


def test_the_decay_preview_passes_over_nothing_that_has_faded(tenant):
    tenant.agent.write("My branch is Leeds.")
    rows, outcomes = tenant.memories(), set()
    for (importance, rating), floor, days in product(
        [(0.5, 0), (0.0, 0), (0.5, -3)], [0, 0.1, 0.5], [2, 400, 800, 1500, 2500, 9000]
    ):
        rows.update(importance=importance, rating=rating)
        decay, then = Decay.from_document({"floor": floor}), timezone.now() + timedelta(days=days)
        faded = weight.has_faded(rows.get(), decay, then)
        assert bool(list(fading.due(rows, decay, then))) == faded
        outcomes.add(faded)
    assert outcomes == {True, False}
