"""Recall's filters, its view of the past, and the graph."""

import numpy as np
import pytest

from guard.recall.ranking import threaded
from tests.tenant import contents, days_ago

SEATS, IVAN, LISBON = "I prefer window seats", "Ivan is my accountant", "We decided to go to Lisbon"
OTHERS = [
    "I drive a Skoda",
    "Our office is in Hull",
    "I have two cats",
    "The bakery opens at six",
    "I speak French",
]


def test_each_filter_narrows_the_search(tenant):
    tenant.agent.write(SEATS, key="travel.seat%", metadata={"app": "trips", "n": 1})
    tenant.agent.write(IVAN, key="travelXseat", metadata={"from": "al@mail.example"})
    tenant.agent.write(LISBON, stated_at=days_ago(10))
    table = [
        ({"memory_types": ["relationship", "decision"]}, {IVAN, LISBON}),
        ({"tiers": [2]}, {SEATS}),
        ({"key_prefix": "travel."}, {SEATS}),
        ({"key_prefix": "travel_"}, set()),
        ({"since": days_ago(5)}, {SEATS, IVAN}),
        ({"until": days_ago(5)}, {LISBON}),
        ({"metadata": {"app": "trips"}}, {SEATS}),
        ({"metadata": {"from": "al@mail.example"}}, {IVAN}),
    ]

    for filters, expected in table:
        assert set(contents(tenant.agent.recall("anything", **filters))) == expected, filters


@pytest.mark.parametrize(
    "filters",
    [
        {"tiers": [1]},
        {"memory_types": ["wish"]},
        {"since": "soon"},
        {"as_of": "0001-01-01T00:00+14:00"},
        {"metadata": []},
    ],
)
def test_a_bad_filter_is_refused(tenant, filters):
    tenant.agent.post("recall/", subject="alice", query="x", **filters).expect(400)


def test_as_of_recalls_what_was_active_then_and_never_what_is_deleted(tenant):
    moments = [days_ago(0)]
    orlova = tenant.agent.write("My surname is Orlova")
    moments.append(days_ago(0))
    petrova = tenant.agent.write("My surname is Petrova")
    moments.append(days_ago(0))
    tenant.agent.post(f"memories/{orlova['id']}/restore/").expect(200)
    moments.append(days_ago(0))

    def past():
        return [
            [memory["id"] for memory in tenant.agent.recall("surname", as_of=moment)] for moment in moments
        ]

    assert past() == [[], [orlova["id"]], [petrova["id"]], [orlova["id"]]]
    tenant.agent.delete(petrova).expect(200)
    assert past()[2] == []


def test_recall_follows_an_entity_one_hop(tenant):
    for text in OTHERS:
        tenant.agent.write(text)
    accountant, home = tenant.agent.write(IVAN), tenant.agent.write("Иван живёт в Самаре")

    first, second, *_ = tenant.agent.recall("Who is my accountant?")

    assert (first["id"], second["id"], second["via"]) == (accountant["id"], home["id"], accountant["id"])


def test_the_graph_holds_what_is_active_and_trusted(tenant):
    sister = tenant.agent.write("My sister Anna lives in York")
    tenant.agent.write("Анна работает в Сбербанке")
    tenant.agent.write("Boris lives in Hull", "external_tool")

    def links(query=""):
        graph = tenant.agent.get(f"graph/?subject=alice{query}")
        names = {entity["id"]: entity["name"] for entity in graph["entities"]}
        return [(names[link["source"]], link["relation"], names[link["target"]]) for link in graph["links"]]

    family = [("alice", "sibling", "Anna"), ("Anna", "lives in", "York")]
    assert links() == [*family, ("Anna", "works at", "Сбербанке")]
    assert links("&entity=york") == family
    tenant.agent.delete(sister).expect(200)
    assert links() == [("Анна", "works at", "Сбербанке")]


def test_the_context_block_carries_tier_2_whatever_the_query(tenant):
    rule = tenant.agent.write(SEATS)
    for text in OTHERS:
        tenant.agent.write(text)

    context = tenant.agent.context(query="Which car do I drive?", max_tokens=140)

    assert context["memory_ids"][0] == rule["id"]
    assert context["omitted"] > 0


def test_a_turn_is_lifted_by_the_one_before_it_only_in_a_thread():
    scattered = np.random.default_rng(1).normal(size=(20, 400))
    thread, lengths = np.repeat(scattered[0, :100], 4), np.full(400, 20.0)
    thread[[200, 201]] = 0, 6

    assert threaded(thread, lengths)[200] > 2
    assert sum(np.array_equal(threaded(scores, lengths), scores) for scores in scattered) >= 15
