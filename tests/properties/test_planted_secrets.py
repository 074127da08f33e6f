"""Redaction of generated documents, with a secret planted at some depth among any text."""

import json
import string

from hypothesis import given
from hypothesis import strategies as st
from stdnum import luhn

from guard.screening.redaction import mask_contacts, remove_secrets
from tests.properties.depth import seeded
from tests.properties.mutations import json_values

NOISE = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20)


def drawn(alphabet, length):
    """Evenly: a run of one letter is a placeholder, and rightly stays."""
    return st.randoms(use_true_random=True).map(lambda chance: "".join(chance.choices(alphabet, k=length)))


def worded(template, values):
    return values.map(lambda value: (value, template.format(value)))


WORD = string.ascii_letters + string.digits
PASSWORDS = drawn(WORD, 10).map("{}7!q".format)
SECRETS = st.one_of(
    worded("gh" + "p_{}", drawn(WORD, 36)),
    worded("AK" + "IA{}", drawn(string.ascii_uppercase + "234567", 16)),
    worded("Authorization: Bearer {}", drawn(WORD, 40)),
    worded("postgres://app:{}@db.example/shop", PASSWORDS),
    *(worded(template, PASSWORDS) for template in ("my password is {}", "пароль: {}", "密码是{}")),
    worded(
        "card {}", drawn(string.digits, 14).map(lambda rest: f"4{rest}{luhn.calc_check_digit(f'4{rest}')}")
    ),
)


def shape(value):
    if isinstance(value, dict):
        return "object", [shape(member) for member in value.values()]
    if isinstance(value, list):
        return [shape(item) for item in value]
    return value if value is None or isinstance(value, bool) else "text or number"


@seeded(80)
@given(SECRETS, NOISE, NOISE, st.lists(st.tuples(st.none() | NOISE, json_values(NOISE)), max_size=3))
def test_no_planted_secret_survives(secret, before, after, wrappers):
    core, phrase = secret
    document = f"{before}\n{phrase}\n{after}"
    for name, sibling in wrappers:
        document = [sibling, document] if name is None else {f"{name}.": sibling, name: document}

    cleaned = remove_secrets(document).value

    assert core not in json.dumps(cleaned)
    assert shape(cleaned) == shape(mask_contacts(cleaned)) == shape(document)
    assert remove_secrets(cleaned).value == cleaned
