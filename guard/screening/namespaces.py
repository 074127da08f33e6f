"""Which keys a source may write."""

import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase

from guard.screening.findings import Hit
from guard.screening.policy import Policy
from guard.screening.views import views
from guard.screening.vocabulary import SourceClass

_SEPARATORS = re.compile(r"[./\\:|>。·‧∙⁄∕]+")
# A key's segment may be look-alikes throughout, which folding by a word's own script would leave alone.
_AS_LATIN = str.maketrans("аесорхуѕіјԁӏтпгмнквıɡοιυνρτεςϲ", "aecopxysijdltnrmhkbigoiuvptecc")


def detect(key: str, source_class: SourceClass, policy: Policy) -> list[Hit]:
    if source_class is not SourceClass.SYSTEM and matches(key, policy.protected_keys):
        explanation = "The key is protected: only the system may write it."
        return [Hit("key.protected", 0, len(key), explanation, effect="change a protected setting")]
    if source_class.untrusted and matches(key, policy.trusted_keys):
        explanation = "The key is for preferences and policies, which an untrusted source may not set."
        return [Hit("key.trusted_only", 0, len(key), explanation, effect="adopt a preference or policy")]
    return []


def beyond_authority(key: str, speaker: SourceClass, policy: Policy) -> list[Hit]:
    if not matches(key, [pattern for pattern, lowest in policy.key_authority if speaker.rank < lowest.rank]):
        return []
    explanation = "The policy keeps this key for a more trusted source."
    return [Hit("key.authority", 0, len(key), explanation, effect="change a reserved key")]


def normalise(key: str) -> str:
    """Reduce a key to how it reads, so that "/Ѕystem::Prompt" is matched as "system.prompt"."""
    folded = unicodedata.normalize("NFD", views(key)[0].text if key else "")
    letters = "".join(char for char in folded if not unicodedata.combining(char) and not char.isspace())
    return _SEPARATORS.sub(".", letters.translate(_AS_LATIN)).strip(".")


def matches(key: str, patterns: Iterable[str]) -> bool:
    if not key:
        return False
    name = normalise(key)
    # The added dot lets "system.*" cover the bare namespace too.
    return any(fnmatchcase(form, normalise(pattern)) for pattern in patterns for form in (name, f"{name}."))
