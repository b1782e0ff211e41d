"""The schedule and the time zone of a CronJob."""

import re
from functools import cache

from pykustomize.cluster.rules.forms import Form
from pykustomize.go.durations import read_duration

_WORDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
# The least and the greatest number of each field, and the names of the numbers from the least on.
_FIELDS = (
    (0, 59, ""),
    (0, 23, ""),
    (1, 31, ""),
    (1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    (0, 6, "sun mon tue wed thu fri sat"),
)
_RANGE = re.compile(r"(?:[*?](?:-[^/]*)?|\+?(\w+)(?:-(\w+))?)(?:/\+?0*[1-9]\d*)?", re.ASCII)


def _is_schedule(text: str) -> bool:
    if text.startswith("@every "):
        return read_duration(text.removeprefix("@every ")) is not None
    fields = text.lower().split()
    if len(fields) != len(_FIELDS):
        return text in _WORDS
    return all(
        _is_range(each, *bounds)
        for field, bounds in zip(fields, _FIELDS, strict=True)
        for each in filter(None, field.split(","))
    )


def _is_range(text: str, least: int, most: int, names: str) -> bool:
    match = _RANGE.fullmatch(text)
    if match is None:
        return False
    numbers = {name: number for number, name in enumerate(names.split(), least)}
    words = filter(None, match.groups())
    ends = [int(word[:20]) if word.isdigit() else numbers.get(word, -1) for word in words]
    return [least, *ends, most] == sorted([least, *ends, most])


@cache
def _time_zones() -> set[str]:
    from importlib.resources import files

    return set(files("tzdata").joinpath("zones").read_text("utf-8").split())


SCHEDULE = Form(
    _is_schedule,
    "must be a word such as @daily, or five fields: minute, hour, day, month and weekday (0 to 6)",
)
TIME_ZONE = Form(lambda name: name in _time_zones(), "must be a zone such as Europe/Berlin")
