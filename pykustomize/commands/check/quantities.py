"""Kubernetes' quantities, such as `500m` and `2Gi`."""

import re
from fractions import Fraction

_FACTORS = {
    **{
        unit: Fraction(1000) ** power
        for power, unit in enumerate(("n", "u", "m", "", *"kMGTPE"), -3)
    },
    **{f"{unit}i": Fraction(1024) ** power for power, unit in enumerate("KMGTPE", 1)},
}
_QUANTITY = re.compile(rf"(\d{{1,30}}|\d{{0,30}}\.\d{{1,30}})({'|'.join(_FACTORS)})", re.ASCII)


def exceeds(first: str, second: str) -> bool:
    """Other text, such as a variable, is neither more nor less than a quantity."""
    matches = filter(None, map(_QUANTITY.fullmatch, (first, second)))
    amounts = [Fraction(match[1]) * _FACTORS[match[2]] for match in matches]
    return len(amounts) == 2 and amounts[0] > amounts[1]
