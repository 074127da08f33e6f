"""One suite of store operations, as batches. It imports LangGraph, so only a fixture may load it."""

import asyncio
import random

from langgraph.store.base import GetOp, Item, ListNamespacesOp, MatchCondition, PutOp, SearchOp

ALICE, BOB = ("memories", "alice"), ("memories", "bob")
# Each pair would be one item under some joining, folding or cutting of names.
ADDRESSES = [
    (ALICE, "a/b"),
    ((*ALICE, "a"), "b"),
    (("memories", "alice/a"), "b"),
    (("memories", "alice2"), "a/b"),
    (ALICE, "a.b"),
    (ALICE, "A/B"),
    (ALICE, "caf\u00e9"),
    (ALICE, "cafe\u0301"),
    (ALICE, "k" * 3000 + "1"),
    (ALICE, "k" * 3000 + "2"),
    (ALICE, ""),
    (ALICE, "preferences.x"),
    (("system",), "identity.name"),
    (("memories",), "top"),
    (("memories", "ann@home.example", "bob@home.example"), "eve@home.example"),
    (("memories", "ann@home.example", "Bob@home.example"), "eve@home.example"),
    (("память", "记忆 🙂", '%_\\"*'), " "),
    (("guild", "6011000990139424124"), "user-4111111111111111110"),
]
ODD_VALUES = [
    {},
    {"z": 1, "a": {"yy": [{"b": 1, "a": 2}], "x": {}}, "m": [], "": None},
    {"int": 1, "float": 1.0, "huge": 1e100, "big": 10**30, "zero": -0.0, "tiny": 1.5e-300, "yes": True},
    {"to": "ann@home.example", "phone": "+44 20 7946 0958", "bob@home.example": 1, "a": " \n"},
    {"content": "The branch is in Leeds"},
    {"content": "The branch is in Leeds"},
    {"content": "The branch is not in Leeds"},
]
RECORDS = [
    {"n": 1, "kind": "a", "tags": ["x", "y"], "at": {"floor": 1, "room": "east"}},
    {"n": 2.5, "kind": "b", "tags": ["y"], "at": {"floor": 2}, "mail": "ann@home.example"},
    {"n": "3", "kind": None, "tags": [], "at": {"floor": 3, "room": "west"}},
    {"n": True, "kind": "a", "tags": [{"id": 1, "more": 2}], "at": {"floor": 0}},
]
FILTERS = [
    *({"n": {operator: 2.5}} for operator in ("$eq", "$ne", "$gt", "$gte", "$lt", "$lte")),
    *({"kind": kind} for kind in ("a", "A", None, {"$ne": None}, {})),
    *({"tags": tags} for tags in (["x", "y"], ["y", "x"], "y", [], [{"id": 1}], {"$eq": [{"id": 1}]})),
    *({"at": at} for at in ({"room": "east"}, {"floor": {"$gte": 2}}, {"room": None}, {"$eq": {"floor": 2}})),
    {"n": 1},
    {"n": {"$gt": "1", "$lt": 3}, "kind": "b"},
    {"at.floor": 1},
    {"mail": "ann@home.example"},
    {},
]


def listing(*, max_depth=None, limit=100, offset=0, **paths):
    return ListNamespacesOp(tuple(MatchCondition(*pair) for pair in paths.items()), max_depth, limit, offset)


def written_cases():
    yield [PutOp(*address, {"n": number}) for number, address in enumerate(ADDRESSES)]
    yield [GetOp(*address) for address in [*ADDRESSES, (ALICE, "absent")]]
    prefixes = [(), ("memories",), ("mem",), ALICE, ("memories", "*"), ADDRESSES[14][0], ADDRESSES[17][0]]
    yield [SearchOp(prefix, limit=1000) for prefix in prefixes]
    yield [SearchOp(()), *(SearchOp((), limit=size, offset=skip) for size, skip in ((3, 9), (0, 0), (5, 99)))]
    yield [listing(), listing(limit=2, offset=1), *(listing(max_depth=depth) for depth in (0, 1, 2))]
    yield [listing(prefix=path) for path in (ALICE, ("*", "alice"), ("memories", "*", "*"), ("mem",))]
    yield [listing(suffix=("a",)), listing(suffix=("alice", "*")), listing(prefix=("*",), suffix=("alice",))]

    yield [PutOp(BOB, str(number), value) for number, value in enumerate(ODD_VALUES)]
    yield [SearchOp(BOB), SearchOp(BOB, {"huge": 1e100})]
    # Reads do not see their batch's writes, and the last write of an item wins.
    yield [
        PutOp(BOB, "0", {"b": 1, "a": 2}),
        GetOp(BOB, "0"),
        *(PutOp(BOB, "1", value) for value in ({"v": 1}, None)),
        *(PutOp(BOB, "2", value) for value in (None, {"v": 2})),
        PutOp(BOB, "absent", None),
        PutOp(*ADDRESSES[14], {"v": 3}),
        PutOp(*ADDRESSES[15], None),
        PutOp(ADDRESSES[15][0], "other", {}),
        SearchOp(BOB),
    ]
    yield [PutOp(BOB, "1", ODD_VALUES[1]), PutOp(BOB, "0", {"a": 2, "b": 1})]
    yield [SearchOp(BOB), *(GetOp(*address) for address in ADDRESSES[14:16])]

    yield [PutOp(("records",), str(number), value) for number, value in enumerate(RECORDS)]
    yield [SearchOp(("records",), wanted) for wanted in FILTERS]
    yield [SearchOp(("records",), {"n": {"$gte": 1}}, limit=2, offset=1)]


def random_cases(seed, count):
    pick = random.Random(seed)
    spaces = [ALICE, (*ALICE, "work"), BOB, ("memories",), ("notes", "alice")]
    # InMemoryStore also lists a namespace that was emptied, or only read.
    yield [PutOp(namespace, "kept", RECORDS[0]) for namespace in spaces]

    def operation():
        namespace, key = pick.choice(spaces), pick.choice("abA")
        prefix = namespace[: pick.randrange(4)]
        page = {"limit": pick.randrange(1, 9), "offset": pick.randrange(3)}
        put = PutOp(namespace, key, dict(pick.sample(list(pick.choice(RECORDS).items()), 4)))
        put.value.update({name: RECORDS[0][name] for name in ("n", "at") if name not in put.value})
        search = SearchOp(prefix, pick.choice([None, pick.choice(FILTERS)]), **page)
        others = [PutOp(namespace, key, None), GetOp(namespace, key), listing(prefix=prefix, **page)]
        return pick.choice([put, put, search, *others])

    for _ in range(count):
        yield [operation() for _ in range(pick.randint(1, 3))]
    yield [SearchOp((), limit=100)]


def outcomes(store, batches, *, asynchronous=False):
    """As text, in which 1 is not 1.0 and the order of members shows."""

    async def in_turn():
        return [await store.abatch(iter(batch)) for batch in batches]

    results = asyncio.run(in_turn()) if asynchronous else [store.batch(iter(batch)) for batch in batches]
    return [
        (op, repr(_plain(result)))
        for batch, answers in zip(batches, results, strict=True)
        for op, result in zip(batch, answers, strict=True)
    ]


def _plain(result):
    if isinstance(result, Item):
        return result.namespace, result.key, result.value, getattr(result, "score", "no score")
    return [_plain(one) for one in result] if isinstance(result, list) else result
