"""Inputs that are nearly right, which get further into a parser than noise does."""

import copy

from hypothesis import strategies as st

SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\xff\n\r\t\"'\\,;:{}[]#-|>&*!%` "),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", b"\\ud800", b"\\u0000", b"\\0", "я密²".encode()),
    *(b"null", b"true", b"-1", b"1e999", b".nan", b"9" * 5000, b"[" * 2000, b"> " * 200, b"---\n", b"```\n"),
    *(b"&a [*a]", b"<<: ", b"? ", b"!!binary ", b"!!set ", b"0000-00-00", b"9999-12-31T23:59:59-23:59"),
]
ODD = [None, True, -1, 0, 2**63, 10**400, 1e308, "", " ", "(", "\0", "\ud800", "x" * 3000, [], {}, [[]], [{}]]
ODD += ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", {"a": None}, [None], ["\0"], ["\ud800"]]


def json_values(text):
    leaves = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
    return st.recursive(
        leaves | text,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3),
        max_leaves=6,
    )


@st.composite
def damaged(draw, *samples):
    """One of `samples`, with a few runs of bytes replaced."""
    data = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 3))):
        at, cut = draw(st.integers(0, len(data))), draw(st.sampled_from([0, 0, 1, 1, 4, 30]))
        data = data[:at] + draw(st.sampled_from(SPLINTERS) | st.binary(max_size=4)) + data[at + cut :]
    return data


@st.composite
def altered(draw, document):
    """The same document, with one member at any depth removed or given an odd value."""
    document = copy.deepcopy(document)
    holder, name = draw(st.sampled_from(list(_places(document))))
    if draw(st.integers(0, 9)) == 9:
        del holder[name]
    else:
        holder[name] = copy.deepcopy(draw(st.sampled_from(ODD)))
    return document


def _places(value):
    if isinstance(value, dict | list):
        for name, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield value, name
            yield from _places(member)
