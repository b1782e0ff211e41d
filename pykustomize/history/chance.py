"""Gives two builds the same random text, keys and time, so that only real changes differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pykustomize.history.matching import paired
from pykustomize.kustomize.observer import Observer

if TYPE_CHECKING:
    from pykustomize.go.template.chance import Chance, Draw, DrawArguments
    from pykustomize.helm import ReleaseSpec

_Outcome = TypeVar("_Outcome")

# Long enough to change the year, the month, the day and each part of the time.
_LATER_NANOSECONDS = (400 * 86_400 + 3661) * 10**9 + 1_001_001


class _DrawCall(NamedTuple):
    release: tuple[str, str]
    template: str
    function: str
    actions: tuple[str, ...]
    number: int = 0
    """How many calls of the render had all of the above before it."""


class _Drawn(NamedTuple):
    call: _DrawCall
    arguments: DrawArguments
    line: str
    line_above: str
    value: Any


# A call gets the answer of its twin in the other build. The twin is the call that has the most in
# common with it: where it stands, and then what is printed around it. The best matches come first.
_PLACES = (
    ("call.release", "call.template", "call.actions"),
    ("call.template", "call.actions"),
    ("call.release", "call.template"),
    ("call.template",),
    (),
)
_PRINTED = (("line", "line_above"), ("line",), ())
_KEYS = [
    *(
        attrgetter("call.function", "arguments", *place, *printed)
        for place in _PLACES
        for printed in _PRINTED
    ),
    # The arguments may differ only for now, because they hold an answer that was not yet paired.
    *(attrgetter("call.function", *place) for place in _PLACES),
]


class Draws(Observer):
    """Remembers what chance gave to one build, and repeats the answers that it is `given`."""

    def __init__(self, given: Mapping[_DrawCall, _Drawn] | None = None, now: Any = None) -> None:
        self._given = given or {}
        self._answers: dict[_DrawCall, _Drawn] = {}
        self._now = now

    @property
    def were_needed(self) -> bool:
        return bool(self._answers) or self._now is not None

    def repeat_in(self, build: Callable[[Draws], _Outcome]) -> _Outcome:
        """Return what `build` gives with these answers, for the calls that its build shares.

        Which calls those are is known only afterwards, so it runs again if calls came or moved.
        """
        first = Draws(self._answers, self._now)
        built = build(first)
        pairs = paired([*self._answers.values()], [*first._answers.values()], _KEYS)
        given = {new.call: old for old, new in pairs if old and new}
        if all(given.get(call) is self._answers.get(call) for call in first._answers):
            return built
        return build(Draws(given, self._now))

    def others(self) -> Draws:
        """Return draws with other random values and another time, to find what depends on them."""
        return Draws(now=self._now and self._now.add(_LATER_NANOSECONDS))

    def chance_for(self, spec: ReleaseSpec) -> Chance:
        from pykustomize.go.template.templates import ACTIVE_SET

        release, counts = (spec.options.name, spec.options.namespace), Counter[_DrawCall]()

        def answer(
            template: str, function: str, arguments: DrawArguments, draw: Draw, _: str
        ) -> Any:
            if function == "lookup":
                return draw()
            if function == "now":
                self._now = self._now or draw()
                return self._now
            site = ACTIVE_SET.get().call_site()
            unnumbered = _DrawCall(release, template, function, site.actions)
            call = unnumbered._replace(number=counts[unnumbered])
            counts[unnumbered] += 1
            known = self._answers.get(call) or self._given.get(call)
            value = known.value if known and known.arguments == arguments else draw()
            self._answers[call] = _Drawn(call, arguments, site.line, site.line_above, value)
            return value

        return answer
