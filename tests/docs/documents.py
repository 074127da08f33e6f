"""Give each `json` and `yaml` block to the parser that a user's copy of it would meet."""

import json

import yaml

from classifier.rules import Rules
from guard.screening.policy import Policy
from guard.screening.skill import manifest
from guard.screening.skill.bundle import Bundle
from tests.docs.pages import ROOT


def _front_matter(text):
    assert manifest.read(Bundle.of({"SKILL.md": f"{text}\nSort it.\n"})).remarks == []


def _claim_rules(text):
    kinds = yaml.safe_load((ROOT / "guard/screening/data/claims/rules.yaml").read_text())["claims"]
    shipped = [rule for kind in kinds.values() for rule in kind["rules"]]
    assert [rule for rule in yaml.safe_load(text) if rule not in shipped] == []


YAML_PARSERS = {
    "docs/claims.md": _claim_rules,
    "docs/engine.md": Rules.from_yaml,
    "docs/policy.md": Policy.from_yaml,
    "docs/skills.md": _front_matter,
}


def parse(block):
    if block.language == "yaml" and block.page not in YAML_PARSERS:
        raise block.fault("Name the parser of this page's YAML in tests/docs/documents.py.")
    try:
        (json.loads if block.language == "json" else YAML_PARSERS[block.page])(block.text)
    except Exception as error:
        raise block.fault(f"It is refused: {error}") from error
