"""One SVG bar chart of how many times as fast as each peer we are, on a logarithmic axis."""

import math
from collections.abc import Iterable
from html import escape

WIDTH, LABELS, MARGIN, LINE = 820, 380, 60, 20


def chart(sections: Iterable[tuple[str, dict[str, float]]]) -> str:
    sections = list(sections)
    powers = [math.log2(ratio) for _, ratios in sections for ratio in ratios.values()]
    low, high = math.floor(min(0, *powers)), math.ceil(max(1, *powers))

    def x(ratio: float) -> int:
        return round(LABELS + (math.log2(ratio) - low) / (high - low) * (WIDTH - LABELS - MARGIN))

    marks, y = [], 2 * LINE
    for title, ratios in sections:
        y += LINE + 6
        marks.append(_text(8, y, title, 'font-weight="bold"'))
        for label, ratio in ratios.items():
            y += LINE
            left, right = sorted((x(1), x(ratio)))
            colour = "#2a78b5" if ratio >= 1 else "#c8502d"
            marks += [
                _text(LABELS - 8, y, label, 'text-anchor="end"'),
                f'<rect x="{left}" y="{y - 11}" width="{right - left}" height="14" '
                f'fill="{colour}"/>',
                _text(right + 5, y, f"{ratio:.1f}×"),
            ]
    axis = [_text(LABELS, LINE - 4, "Times as fast as the peer")]
    for tick in (2.0**power for power in range(low, high + 1)):
        axis += [
            f'<path d="M{x(tick)} {2 * LINE + 4}V{y + 8}" stroke="#ddd"/>',
            _text(x(tick), 2 * LINE, f"{tick:g}", 'text-anchor="middle"'),
        ]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + LINE}" '
        'font-family="sans-serif" font-size="12" fill="#222">'
    )
    paper = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([opening, paper, *axis, *marks, "</svg>", ""])


def _text(x: int, y: int, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>'
