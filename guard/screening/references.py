"""The OWASP and MITRE ATLAS entries that reason codes stand for."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml


@dataclass(frozen=True, slots=True)
class Reference:
    id: str
    framework: str
    name: str


def of(code: str) -> list[Reference]:
    table = _table()
    return list(table.get(code) or table.get(f"{code.partition('.')[0]}.*", ()))


def ids_of(codes: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(reference.id for code in codes for reference in of(code)))


@cache
def _table() -> dict[str, tuple[Reference, ...]]:
    data = yaml.safe_load((files("guard.screening") / "data" / "references.yaml").read_text("utf-8"))
    known = {id_: Reference(id_, **fields) for id_, fields in data["references"].items()}
    return {code: tuple(known[id_] for id_ in ids) for code, ids in data["codes"].items()}
