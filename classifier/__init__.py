"""The memory engine, which works without Django. docs/engine.md shows how to use it."""

from classifier.engine import Engine, process_message
from classifier.results import Classification, Message, Result
from classifier.rules import RuleError, Rules
from classifier.vocabulary import Layer, MemoryType, Tier

__all__ = [
    "Classification",
    "Engine",
    "Layer",
    "MemoryType",
    "Message",
    "Result",
    "RuleError",
    "Rules",
    "Tier",
    "process_message",
]
