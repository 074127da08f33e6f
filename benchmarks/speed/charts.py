"""The page's charts, as SVG that reads on a light or a dark page."""

import math
from collections.abc import Sequence
from html import escape

WIDTH, LINE = 860, 22
COLOURS = {"met": "#2f9e63", "missed": "#d9534f", "void": "#8b949e", "": "#4c8dd6"}
_STYLE = "text{font:12px system-ui,sans-serif;fill:#1f2328}line{stroke:#8b949e}"


def bars(title: str, rows: Sequence[tuple[str, float, str, str]], mark: float | None = None) -> str:
    """Each row is a label, a length, a caption and a verdict. A bar beyond three marks is cut."""
    left, room, top = 400, 300, 36
    longest = max([length for _, length, _, _ in rows] + [mark or 0]) or 1
    longest = min(longest, 3 * mark) if mark else longest
    parts = []
    for place, (label, length, caption, verdict) in enumerate(rows):
        y, width = top + place * LINE, room * min(length / longest, 1)
        parts += [
            _text(left - 8, y + 12, label.replace("`", ""), "end"),
            f'<rect x="{left}" y="{y}" width="{width:.1f}" height="15" rx="2" fill="{COLOURS[verdict]}"/>',
            _text(left + room + 10, y + 12, caption),
        ]
    bottom = top + len(rows) * LINE
    if mark:
        x = left + room * mark / longest
        parts += [_line(x, top - 4, x, bottom), _text(x, bottom + 14, "target", "middle")]
    return _svg(title, bottom + 24, parts)


def curve(title: str, points: Sequence[Sequence[float]], limit: float) -> str:
    """Megabytes over minutes, from zero."""
    left, right, top, bottom = 70, WIDTH - 30, 40, 240
    end, highest = points[-1][0] or 1, max(limit, *(y for _, y in points))

    def at(x: float, y: float) -> tuple[float, float]:
        return left + (right - left) * x / end, bottom - (bottom - top) * y / highest

    parts = []
    for level in (0, limit / 2, limit):
        x, y = at(0, level)
        parts += [_line(x, y, right, y), _text(x - 8, y + 4, f"{level:,.0f} MB", "end")]
    for minute in range(0, int(end) + 1, math.ceil(end / 10)):
        parts.append(_text(at(minute, 0)[0], bottom + 18, f"{minute} min", "middle"))
    path = " ".join("{:.1f},{:.1f}".format(*at(x, y)) for x, y in points)
    parts.append(f'<polyline points="{path}" fill="none" stroke="{COLOURS[""]}" stroke-width="2"/>')
    return _svg(title, bottom + 30, parts)


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<line x1="{x1:.0f}" y1="{y1:.0f}" x2="{x2:.0f}" y2="{y2:.0f}" stroke-dasharray="3 3"/>'


def _svg(title: str, height: int, parts: list[str]) -> str:
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img">',
        f"<title>{escape(title)}</title><style>{_STYLE}</style>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#fff"/>',
        _text(12, 20, title),
    ]
    return "\n".join([*head, *parts, "</svg>\n"])
