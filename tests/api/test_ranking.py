"""What a process keeps for ranking never outlasts the truth."""

import random
from uuid import uuid4

import numpy as np
import pytest

from guard.memories.models import Passage
from guard.recall import pools, reading, shelves, slots, stock
from guard.recall.filters import Filters
from guard.recall.search import Ranking
from guard.screening.policy import Policy
from guard.screening.vocabulary import Trust
from guard.workspaces.access import Caller


def recalled(api, query="pets", subject="alice", **filters):
    found = reading.recall(Caller.of_key(api.key), subject, query, 10, filters=Filters(**filters))
    assert found.withheld == 0
    return [(item.write.content, round(item.score, 4)) for item in found.readings]


def test_after_each_change_a_kept_shelf_ranks_as_a_fresh_one(tenant):
    agent, seen = tenant.agent, []
    dog, cat = agent.write("My dog is called Biscuit"), agent.write("A cat slept in the yard", "unknown")
    vectors = list(Passage.objects.filter(memory=cat["id"]))
    Passage.objects.filter(memory=cat["id"]).delete()
    changes = [
        lambda: Passage.objects.bulk_create(vectors),
        lambda: agent.write("My sister Anna keeps parrots"),
        lambda: agent.patch(dog, importance=0.1).expect(200),
        lambda: agent.delete(dog),
    ]
    for change in changes:
        seen.append(recalled(agent))
        change()
        kept = recalled(agent)
        stock._stock.cache_clear()

        assert kept == recalled(agent) != seen[-1]


def test_a_large_space_may_lag_but_hands_over_nothing_that_has_gone(tenant, monkeypatch):
    monkeypatch.setattr(stock, "LARGE", 1)
    monkeypatch.setattr(stock, "LEAST_LAG", 600)
    monkeypatch.setattr(stock, "MOST_LAG", 600)
    agent = tenant.agent
    tenant.space("team", write=[agent])
    old = agent.write("The office has a dog", "system", "bob", space="team")
    assert len(recalled(agent, spaces=["team"])) == 1

    agent.delete(old)
    agent.write("Parrots are allowed on Fridays", "system", "alice", space="team")
    agent.write("The lift is slow", "system", "bob", space="team")

    assert [text for text, _ in recalled(agent, spaces=["team"])] == ["Parrots are allowed on Fridays"]
    monkeypatch.setattr(stock.time, "monotonic", lambda: 1e12)
    assert len(recalled(agent, spaces=["team"])) == 2


def test_the_least_recently_read_shelves_make_room(tenant, monkeypatch):
    monkeypatch.setattr(stock, "MAX_BYTES", 2.5 * shelves.joined([]).size)
    monkeypatch.setattr(stock, "ALWAYS_KEPT", 1)
    stock._stock.cache_clear()

    for subject in "abac":
        pools.of(tenant.operator, subject, Filters()).lineup()

    assert [subject for _, subject in stock._stock._entries] == ["a", "c"]


@pytest.mark.parametrize("seed", range(20))
def test_the_shortlist_holds_whatever_the_caps_would_choose(seed):
    chance, count = random.Random(seed), 400
    trusted, sources = chance.choice([0, 0.01, 0.5]), chance.choice([1, 3, 30])
    trust = [Trust.USER if chance.random() < trusted else Trust.UNTRUSTED for _ in range(count)]
    source = [int(sources * chance.random() ** 4) for _ in range(count)]
    columns = {
        "id": [uuid4() for _ in range(count)],
        "sequence": range(count, 0, -1),
        "trust": trust,
        "vouches": [one.vouches for one in trust],
        "source": source,
        "source_hash": source,
        "tier": [3] * count,
        "term_count": [1] * count,
    }
    arrays = {name: np.array(values, object if name == "trust" else None) for name, values in columns.items()}
    lineup = pools.Lineup([shelves.whole(shelves.Shelf(arrays, *[np.empty(0)] * 5))])
    # The source that floods also scores best, and ties are common.
    ranking = Ranking(lineup, np.array([round(chance.random(), 1) + (one == 0) for one in source]))

    for limit in (1, 10, 50):
        expected = slots.choose(ranking.everything(), limit, Policy.default())
        assert slots.choose(ranking.shortlist(limit, 0), limit, Policy.default()) == expected
