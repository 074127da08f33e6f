"""Agents that run against MemGuard with no LLM. README.md in this folder says how."""
