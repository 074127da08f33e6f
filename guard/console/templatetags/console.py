"""Filters that show hostile text, and times."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from guard.console.counting import AtLeast
from guard.console.evidence import Line, Run, lines, runs
from guard.intake.briefs import Brief
from guard.screening.strings import as_text

register = template.Library()

EXCERPT_LENGTH = 220
_UNITS = (("d", 86400), ("h", 3600), ("min", 60))


@register.filter
def marked(found: Iterable[Run]) -> SafeString:
    return format_html_join("", "{}", ((_run(run),) for run in found))


@register.filter
def revealed(text: str) -> SafeString:
    return marked(runs(text))


@register.filter
def plain(text: object) -> SafeString:
    """A caller's text, escaped, with nothing in it that is invisible or that turns the line around."""
    return format_html("<bdi>{}</bdi>", revealed(str(text)))


@register.filter
def excerpt(content: Any) -> SafeString:
    text = " ".join((as_text(content) or str(content)).strip().replace("\n", " · ").split())
    return plain(text if len(text) <= EXCERPT_LENGTH else text[:EXCERPT_LENGTH] + "…")


@register.filter
def whole_text(brief: Brief) -> list[Line]:
    """For wherever a decision covers a text: an excerpt could end before the harm begins."""
    return lines(brief.write, brief.findings)


@register.filter
def tally(count: int) -> str:
    return f"{count:,}+" if isinstance(count, AtLeast) else f"{count:,}"


@register.filter
def ago(moment: datetime) -> SafeString:
    seconds = (timezone.now() - moment).total_seconds()
    words = next(
        (f"{int(seconds // size)} {unit} ago" for unit, size in _UNITS if seconds >= size), "just now"
    )
    exact = f"{moment:%Y-%m-%d %H:%M:%S} UTC"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact, words)


def _run(run: Run) -> SafeString:
    text = format_html('<span class="invisible">{}</span>' if run.invisible else "{}", run.text)
    return format_html('<mark class="{}">{}</mark>', run.mark, text) if run.mark else text
