"""Draws time against resources for the fleets, on logarithmic axes, as SVG."""

from math import log10

WIDTH, HEIGHT = 640, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 600, 30, 345
RESOURCE_TICKS = (100, 1_000, 10_000, 40_000)
SECOND_TICKS = (0.01, 0.1, 1, 10, 100, 1000)


def _position(value, ticks, start, end):
    return round(start + (end - start) * log10(value / ticks[0]) / log10(ticks[-1] / ticks[0]), 1)


def _x(resources):
    return _position(resources, RESOURCE_TICKS, LEFT, RIGHT)


def _y(seconds):
    return _position(seconds, SECOND_TICKS, BOTTOM, TOP)


def _text(x, y, text, anchor="middle", colour="#333"):
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{colour}">{text}</text>'


def _series(name, colour, points):
    places = [(_x(resources), _y(seconds)) for resources, seconds in points]
    line = " ".join(f"{x},{y}" for x, y in places)
    yield f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>'
    yield from (f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>' for x, y in places)
    for x, y in places[-1:]:
        yield _text(x - 8, y - 10, name, "end", colour)


def draw(rows):
    fleets = sorted(
        (row for row in rows if row.name.startswith("fleet-")), key=lambda r: r.resources
    )
    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for seconds in SECOND_TICKS:
        parts.append(f'<path d="M{LEFT} {_y(seconds)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(_text(LEFT - 8, _y(seconds) + 4, f"{seconds:,} s", "end"))
    for resources in RESOURCE_TICKS:
        parts.append(f'<path d="M{_x(resources)} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(_text(_x(resources), BOTTOM + 18, f"{resources:,}"))
    parts.append(_text((LEFT + RIGHT) / 2, BOTTOM + 42, "resources"))
    theirs = [(row.resources, row.kustomize_seconds) for row in fleets if row.kustomize_finished]
    parts += _series("kustomize", "#c2571a", theirs)
    parts += _series("pykustomize", "#1f6fb5", [(row.resources, row.seconds) for row in fleets])
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'width="{WIDTH}" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, *parts, "</svg>\n"])
