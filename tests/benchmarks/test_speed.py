import json
from contextlib import closing
from dataclasses import asdict
from xml.etree import ElementTree

import pytest

from benchmarks.speed import loading, page
from benchmarks.speed.bench import Tenant
from benchmarks.speed.exact import Exact
from benchmarks.speed.results import Row, Series, percentile, slope
from benchmarks.speed.texts import Texts
from guard.memories.models import Memory
from guard.workspaces import spaces


def test_statistics():
    assert [percentile(range(200, 0, -1), share) for share in (0, 0.5, 0.99, 1)] == [1, 100, 198, 200]
    assert slope([[0, 5], [1, 8], [2, 11]]) == pytest.approx(3)
    assert Series([100, 400], {"kept": 2, "not kept": 8}).rate == 20


@pytest.mark.parametrize(
    ("ms", "outcome", "result"),
    [
        (40, "active", "4.00 × floor | ≤ 4 | met"),
        (41, "active", "4.10 × floor | ≤ 4 | **missed**"),
        (1, "duplicate", "0.10 × floor | ≤ 4 | **void**"),
        (1, "error 503", "0.10 × floor | ≤ 4 | **void**"),
    ],
)
def test_the_page_judges_saved_results(tmp_path, ms, outcome, result):
    row = Row()
    row["Floor"].add(10, ["ok"])
    row["Writes"].add(ms, [outcome])
    row.compare("A <write>", "Writes", "Floor", "× floor", at_most=4)

    page.write(tmp_path, {"write": Row.from_json(json.loads(json.dumps(asdict(row))))})

    written = (tmp_path / "speed.md").read_text()
    assert f"| A <write> | {result} |" in written
    assert "| Recall |  |  | not measured |" in written
    assert ("Why it is missed" in written) == ("**" in result)
    assert "A <write>" in ElementTree.parse(tmp_path / "speed" / "targets.svg").getroot().itertext()


def test_no_text_comes_twice():
    texts = Texts()
    drawn = [texts.take("chatter") for _ in range(5000)]
    assert len(set(drawn)) == len(drawn)


def test_loaded_rows_are_recalled_and_reviewed_like_written_ones(server):
    seeds_id = loading.seeds(server.port, Texts(), scale=0)
    with closing(Tenant(server.port)) as tenant:
        pool = spaces.create(tenant.operator, "pool")
        loading.load(tenant, seeds_id, loading.Copies(40, subjects=2, space_id=pool.id))
        loading.load(tenant, seeds_id, loading.Copies(4, subjects=2, status="quarantined"))
        loading.add_history(tenant, seeds_id)

        found = tenant.admin.post("recall/", subject="reader", query="invoices", spaces=["pool"]).json[
            "results"
        ]
        cases = tenant.admin.call("GET", "/api/v1/reviews/?status=all").json["results"]
        assert tenant.admin.call("GET", "/api/v1/audit/verify/").json["ok"]

    assert [one["id"] for one in found] == Exact(tenant.workspace.id, pool.id).top("invoices")
    assert len(cases) == 4
    in_order = Memory.objects.filter(space=pool).order_by("sequence")[:4]
    assert [memory.subject for memory in in_order] == ["user-0", "user-1"] * 2
