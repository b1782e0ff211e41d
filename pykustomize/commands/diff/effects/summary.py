"""The few lines that a reviewer can stop at."""

from __future__ import annotations

from collections.abc import Iterator

from pykustomize.base.wording import counted, few_of, harmless
from pykustomize.commands.diff.results import EFFECTS, GRAVE_EFFECTS, Change, Effect

_GRAVE_LINES = 5
_OTHER_LINES = 2
_GRAVE_NAMES = 10
_OTHER_NAMES = 3

_Sharers = list[tuple[Change, Effect]]


def shown_once(changes: list[Change]) -> list[Change]:
    """Leave out the removed half of each move. The added half takes on its effects."""
    halves = {(c.folder, c.owner, c.object): c for c in changes if c.change == "removed"}
    joined, merged = [], set()
    for change in changes:
        if (move := change.moved_from) and (key := (*move[:2], change.object)) in halves:
            effects = dict.fromkeys((*halves[key].effects, *change.effects))
            change = change._replace(effects=tuple(effects))
            merged.add(id(halves[key]))
        joined.append(change)
    return [change for change in joined if id(change) not in merged]


def effect_lines(changes: list[Change]) -> list[str]:
    """Return the worst first. Objects that an effect says the same of share a line."""
    groups: dict[str, dict[str, _Sharers]] = {name: {} for name in EFFECTS}
    for change in shown_once(changes):
        for effect in change.effects:
            groups[effect.effect].setdefault(effect.message, []).append((change, effect))
    has_many_roots = len({change.folder for change in changes}) > 1
    return [
        harmless(line)
        for name, by_message in groups.items()
        for line in _lines(name, list(by_message.values()), has_many_roots)
    ]


def _lines(name: str, groups: list[_Sharers], has_many_roots: bool) -> Iterator[str]:
    is_grave = name in GRAVE_EFFECTS
    most = _GRAVE_LINES if is_grave else _OTHER_LINES
    if len(groups) > most:
        most -= 1

    def objects(sharers: _Sharers) -> str:
        names = (f"{c.object} in {c.folder}" if has_many_roots else c.object for c, _ in sharers)
        return few_of(list(dict.fromkeys(names)), _GRAVE_NAMES if is_grave else _OTHER_NAMES)

    for sharers in groups[:most]:
        yield f"{name}: {objects(sharers)}"
        yield f"  {described(sharers[0][1], with_place=is_grave and len(sharers) == 1)}"
    if rest := [each for sharers in groups[most:] for each in sharers]:
        yield f"{name}: {objects(rest)}"
        yield f"  for {counted(len(groups) - most, 'other reason')}"


def described(effect: Effect, with_place: bool = True) -> str:
    text = "; ".join(filter(None, (effect.message, effect.advice)))
    place = f"{effect.file}:{effect.line}" if effect.line else effect.file
    return f"{text}  # {place}" if effect.file and with_place else text
