"""Kubernetes' quantities, such as `500m`, `2Gi` and `1e9`."""

import re
from fractions import Fraction

_FACTORS = {
    **{
        unit: Fraction(1000) ** power
        for power, unit in enumerate(("n", "u", "m", "", *"kMGTPE"), -3)
    },
    **{f"{unit}i": Fraction(1024) ** power for power, unit in enumerate("KMGTPE", 1)},
}
# The server takes a number without digits, as in `Gi`, for zero.
_QUANTITY = re.compile(
    rf"([+-]?)(\d{{0,400}})(?:\.(\d{{0,400}}))?(?:({'|'.join(_FACTORS)})|[eE]([+-]?\d{{1,3}}))",
    re.ASCII,
)


def read_quantity(value: object) -> Fraction | None:
    """Return the amount that a text or a number stands for, or None if it is no quantity."""
    if not isinstance(value, str | int | float) or not str(value).strip():
        return None
    match = _QUANTITY.fullmatch(str(value).strip(" "))
    if match is None:
        return None
    sign, whole, decimals, unit, exponent = match.groups("")
    amount = Fraction(f"{sign}0{whole}.{decimals}0")
    return amount * (Fraction(10) ** int(exponent) if exponent else _FACTORS[unit])
