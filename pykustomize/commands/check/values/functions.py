"""What each template function reads of its arguments, and the shapes that it may return."""

from __future__ import annotations

import re
from collections.abc import Callable

from pykustomize.commands.check.values.shapes import (
    ANY,
    NOTHING,
    UNKNOWN,
    Collection,
    Key,
    Shapes,
    collections_in,
    combinations,
    member,
    names_of,
    only,
    union,
    use_whole,
    with_merged,
)

Rule = Callable[[list[Shapes]], Shapes]

_LONGEST_NAME = 200


def apply(function: str, arguments: list[Shapes]) -> Shapes:
    """A function that has no rule is taken to use all of its arguments."""
    if not arguments:
        return only(Collection()) if function in ("dict", "list") else UNKNOWN
    return _RULES.get(function, _uses_all)(arguments)


def _uses_all(arguments: list[Shapes]) -> Shapes:
    use_whole(union(arguments))
    return UNKNOWN


# Looking up


def _selected(value: Shapes, name: Shapes) -> Shapes:
    return union(_computed(value) if n == ANY else member(value, n) for n in names_of(name))


def _computed(value: Shapes) -> Shapes:
    """Any entry may be meant, but to say so of `.Values` itself would hide every mistake."""
    holders = [c for c in with_merged(value) if not (isinstance(c, Key) and c.is_chart_root)]
    return union(entry for each in holders for entry in each.own(ANY)) or UNKNOWN


def _index(arguments: list[Shapes]) -> Shapes:
    found, *names = arguments
    for name in names:
        found = _selected(found, name)
    return found


def _has_key(arguments: list[Shapes]) -> Shapes:
    _index(arguments)
    return UNKNOWN


def _dig(arguments: list[Shapes]) -> Shapes:
    return _index([arguments[-1], *arguments[:-2]]) | union(arguments[-2:-1])


def _items(arguments: list[Shapes]) -> Shapes:
    return member(union(arguments), ANY)


def _keys(arguments: list[Shapes]) -> Shapes:
    _items(arguments)
    return UNKNOWN


# Making and changing collections


def _list(arguments: list[Shapes]) -> Shapes:
    return only(Collection((str(number), item) for number, item in enumerate(arguments)))


def _list_of(items: Shapes) -> Shapes:
    return only(Collection([(ANY, items)]))


def _dict(arguments: list[Shapes]) -> Shapes:
    made = only(Collection())
    for name, value in zip(arguments[::2], arguments[1::2], strict=False):
        _set([made, name, value])
    return made


def _set(arguments: list[Shapes]) -> Shapes:
    for collection in collections_in(arguments[0]):
        for name in names_of(union(arguments[1:2])):
            collection.add(name, union(arguments[2:]))
    return arguments[0]


def _merge(arguments: list[Shapes]) -> Shapes:
    targets, sources = collections_in(arguments[0]), union(arguments[1:])
    for target in targets:
        target.merge(sources)
    return arguments[0] if targets else sources


def _copy(arguments: list[Shapes]) -> Shapes:
    """What is later put into a copy must not show in the original."""
    originals = collections_in(arguments[0])
    return arguments[0].difference(originals) | {Collection(merged=originals)}


def _pick(arguments: list[Shapes]) -> Shapes:
    names = names_of(union(arguments[1:]))
    return only(Collection((name, member(arguments[0], name)) for name in names))


def _pluck(arguments: list[Shapes]) -> Shapes:
    return _list_of(_selected(union(arguments[1:]), arguments[0]))


def _append(arguments: list[Shapes]) -> Shapes:
    return _list_of(_items(arguments[:1]).union(*arguments[1:]))


# Texts, which matter where they name a key or a template


def _on_texts(compute: Callable[..., str], count: int | None = None) -> Rule:
    def rule(arguments: list[Shapes]) -> Shapes:
        use_whole(union(arguments))
        ways = combinations(arguments) if count in (None, len(arguments)) else ()
        texts = (compute(*way) for way in ways)
        return frozenset(t if len(t) < _LONGEST_NAME else ANY for t in texts) or UNKNOWN

    return rule


def _printf(layout: str, *values: str) -> str:
    rest = iter(values)
    return re.sub(r"%[^a-z]*[a-z]", lambda verb: next(rest, ANY), layout)


def _split(prefix: str) -> Rule:
    def parts(separator: str, text: str) -> Shapes:
        if not separator or ANY in separator + text:
            return UNKNOWN
        numbered = enumerate(text.split(separator))
        return only(Collection((f"{prefix}{number}", only(part)) for number, part in numbered))

    def rule(arguments: list[Shapes]) -> Shapes:
        use_whole(union(arguments))
        ways = combinations(arguments) if len(arguments) == 2 else ()
        return union(parts(*way) for way in ways) or UNKNOWN

    return rule


_RULES_BY_NAMES: dict[str, Rule] = {
    "index get": _index,
    "hasKey": _has_key,
    "dig": _dig,
    "first last mustFirst mustLast": _items,
    "keys": _keys,
    "list tuple": _list,
    "values concat": lambda arguments: _list_of(_items(arguments)),
    "append prepend push mustAppend mustPrepend mustPush": _append,
    "dict": _dict,
    "set": _set,
    "merge mustMerge mergeOverwrite mustMergeOverwrite": _merge,
    """deepCopy mustDeepCopy omit fromYaml fromYamlArray fromJson mustFromJson
        fromJsonArray""": _copy,
    "pick": _pick,
    "pluck": _pluck,
    "default coalesce or": union,
    "ternary": lambda arguments: union(arguments[:2]),
    """unset without mustWithout slice mustSlice rest mustRest initial mustInitial reverse
        mustReverse uniq mustUniq compact mustCompact sortAlpha""": lambda arguments: arguments[0],
    # YAML or JSON stands for what it was written from, since it may be read back, not printed.
    """and required toYaml mustToYaml toYamlPretty toJson mustToJson toRawJson mustToRawJson
        toPrettyJson mustToPrettyJson indent nindent trim toString""": lambda given: given[-1],
    """not empty all any len eq ne kindIs kindOf typeIs typeIsLike typeOf contains
        hasPrefix hasSuffix""": lambda arguments: UNKNOWN,
    "fail": lambda arguments: NOTHING,
    "print": _on_texts(lambda *texts: "".join(texts)),
    "printf": _on_texts(_printf),
    "lower": _on_texts(str.lower, 1),
    "upper": _on_texts(str.upper, 1),
    "trimPrefix": _on_texts(lambda prefix, text: text.removeprefix(prefix), 2),
    "trimSuffix": _on_texts(lambda suffix, text: text.removesuffix(suffix), 2),
    "replace": _on_texts(lambda old, new, text: text.replace(old, new), 3),
    "splitList": _split(""),
    "split": _split("_"),
}
_RULES = {name: rule for names, rule in _RULES_BY_NAMES.items() for name in names.split()}
