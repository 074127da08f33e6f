"""The command's arguments. Its work is imported late, which keeps it out of `memguard up`."""

import argparse
from pathlib import Path
from typing import Any

_SOURCES = ("system", "user_input", "agent_authored", "external_tool", "unknown")


def add_parsers(commands: Any) -> None:
    scan = commands.add_parser(
        "scan",
        help="audit memory files, exports and skills, with no server",
        description="Audit memory files (CLAUDE.md, AGENTS.md, MEMORY.md, Cursor rules), CSV, Mem0 and "
        "MemGuard exports, and skills. It needs no server, changes none of them and runs nothing.",
        epilog="Exits with 0 if nothing fails, 1 for findings, and 2 if something could not be scanned.",
    )
    add = scan.add_argument
    add("paths", type=Path, nargs="+", metavar="PATH", help="a file, a skill's zip, or a folder to search")
    add("--json", action="store_true", help="print JSON")
    add(
        "--fail-on",
        choices=("low", "medium", "high", "never"),
        default="medium",
        help="the lowest severity that fails (default: medium)",
    )
    add(
        "--source-class",
        choices=_SOURCES,
        default="agent_authored",
        help="who wrote it (default: agent_authored). With unknown, every instruction is a finding.",
    )
    add("--policy", type=Path, metavar="FILE", help="a policy's YAML, with your own rules")
    add("--exclude", action="append", default=[], metavar="GLOB", help="a name or a path; may be repeated")
    add("--all", action="store_true", help="in folders, every Markdown, text, CSV and JSON file too")
    add("--baseline", type=Path, metavar="FILE", help="accept the findings in this file")
    add("--write-baseline", type=Path, metavar="FILE", help="accept today's findings, and write them here")
    add("--no-model", action="store_true", help="rules only: finds less, and needs no 476 MB download")
    add("--encoding", default="", metavar="NAME", help="where a file's own cannot be told")
    add("--content-column", default="", metavar="NAME", help="the column or member that holds the text")
    scan.set_defaults(run_without_home=_scan)


def _scan(options: argparse.Namespace) -> int:
    from memguard_site.scan import scanning

    return scanning.run(options)
