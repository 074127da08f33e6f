"""Gate 1: secrets, personal identifiers, people and internal addresses. See docs/skill-data.md."""

from guard.screening.skill.sensitive.clearing import Cleared, clear
from guard.screening.skill.sensitive.inspection import inspect

__all__ = ["Cleared", "clear", "inspect"]
