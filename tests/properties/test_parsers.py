"""Each parser either refuses its input by name, or returns what Postgres can store."""

import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import yaml
from hypothesis import given
from hypothesis import strategies as st

from classifier.rules import RuleError, Rules
from guard.errors import Refusal
from guard.exchange.formats import archive, reading
from guard.screening.json_input import parse_json
from guard.screening.policy import Policy, PolicyError
from guard.screening.skill import archives, manifest
from guard.screening.strings import leaves
from tests.properties.depth import seeded
from tests.properties.mutations import altered, damaged, json_values
from tests.tenant import skill_text

EXPORT = (Path(__file__).parents[1] / "exchange" / "export-v1.jsonl").read_bytes()
POLICY = Policy.default().to_document()
RULES = {
    "rules": [
        {"type": "decision", "phrases": ["signed off", "已批准"], "confidence": 0.9},
        {"type": "task_pattern", "pattern": "^routine: (?P<content>.+)"},
    ]
}
FRONT = {"name": "tidy", "description": "Tidy.", "allowed-tools": ["Read"], "metadata": {"tier": "read_only"}}
MEM0 = {
    "results": [
        {
            "id": "1",
            "memory": "Likes tea",
            "user_id": "alice",
            "metadata": {"a": 1},
            "categories": ["food"],
            "created_at": "2025-03-01T10:00:00Z",
            "expiration_date": "2030-01-01",
        }
    ]
}
FILES = {
    "a.csv": 'subject,content,date,key\nalice,"Likes tea, hot",2025-03-01,k\nbob,Чай,01.03.2025,\n'.encode(),
    "a.md": b"---\ntitle: Notes\n---\n# Team\n\n- Likes tea\n  - hot\n\n|a|b|\n|-|-|\n|1|2|\n\n```\nx\n```\n",
    "a.json": json.dumps(MEM0).encode(),
    "a.jsonl": EXPORT,
}


def assert_storable(value):
    for leaf in leaves(value):
        assert b"\0" not in leaf.text.encode()


def yaml_near(document):
    text = damaged(yaml.safe_dump(document).encode()).map(lambda raw: raw.decode(errors="replace"))
    return text | altered(document).map(yaml.safe_dump)


def zipped(method):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as bundle:
        for name, text in {"tidy/SKILL.md": skill_text(), "tidy/я.sh": "echo hello"}.items():
            bundle.writestr(zipfile.ZipInfo(name), text, method)
    return file.getvalue()


@seeded(60)
@given(damaged(json.dumps(MEM0).encode(), b'["\\ud83d\\ude00", 1.5e3, {"a": {"b": []}}]'))
def test_a_damaged_json_body(raw):
    with suppress(Refusal):
        value = parse_json(raw)
        assert_storable(value)
        json.dumps(value, allow_nan=False)


@seeded(25)
@given(json_values(st.text(st.characters(codec="utf-8", exclude_characters="\0"))), st.booleans())
def test_sound_json_is_read_as_it_was_written(value, escaped):
    assert parse_json(json.dumps(value, ensure_ascii=escaped).encode()) == value


@seeded(30)
@given(yaml_near(POLICY))
def test_a_policy(text):
    try:
        policy = Policy.from_yaml(text)
    except PolicyError:
        return
    assert_storable(policy.to_document())
    assert Policy.from_yaml(policy.to_yaml()).to_document() == policy.to_document()


@seeded(40)
@given(yaml_near(RULES))
def test_classifier_rules(text):
    with suppress(RuleError):
        Rules.from_yaml(text).classify("routine: it was signed off")


@seeded(60)
@given(damaged(zipped(zipfile.ZIP_STORED), zipped(zipfile.ZIP_DEFLATED)))
def test_a_skill_archive(raw):
    with suppress(Refusal):
        bundle = archives.from_upload("tidy.zip", raw)
        assert_storable(dict(bundle.texts))
        assert not any(path.startswith("/") or ".." in path.split("/") for path in bundle.texts)


@seeded(40)
@given(yaml_near(FRONT))
def test_a_skills_front_matter(text):
    with suppress(Refusal):
        found = manifest.read(archives.from_upload("SKILL.md", f"---\n{text}\n---\nSort it.".encode()))
        assert_storable([found.name, found.description, found.tier, found.trigger, *(found.tools or ())])


@seeded(80)
@given(
    st.one_of(st.tuples(damaged(data), st.sampled_from([name, ""])) for name, data in FILES.items())
    | st.tuples(altered(MEM0).map(lambda document: json.dumps(document).encode()), st.just("a.json"))
)
def test_a_file_to_import(file):
    with suppress(Refusal):
        for row in reading.read(*file).rows:
            assert_storable([row.subject, row.content, row.key, row.metadata])


@seeded(40)
@given(altered([json.loads(line) for line in EXPORT.splitlines()]))
def test_an_export_with_an_odd_value(records):
    with suppress(archive.ArchiveError):
        archive.parse("".join(f"{json.dumps(record)}\n" for record in records))
