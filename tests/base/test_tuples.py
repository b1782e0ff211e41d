"""Our quick NamedTuple does what Python's does, as far as the package uses it."""

import pickle

import pytest

from pykustomize.base.tuples import NamedTuple


class Point(NamedTuple):
    x: int
    y: int = 2

    @property
    def total(self):
        return self.x + self.y


def test_fields_defaults_and_methods():
    assert Point(1) == Point(1, 2) == Point(y=2, x=1) == (1, 2)
    assert (Point(1).y, Point(1).total, Point(1)._asdict()) == (2, 3, {"x": 1, "y": 2})
    assert Point(1)._replace(x=5) == (5, 2)
    assert pickle.loads(pickle.dumps(Point(1, 3))).y == 3


@pytest.mark.parametrize(
    "call",
    [Point, lambda: Point(1, 2, 3), lambda: Point(1, x=1), lambda: Point(1)._replace(z=1)],
)
def test_wrong_fields_are_refused(call):
    with pytest.raises(TypeError, match="Point takes the fields x, y"):
        call()


@pytest.mark.parametrize("name", ["x", "z"])
def test_it_cannot_be_changed(name):
    with pytest.raises(AttributeError):
        setattr(Point(1), name, 0)
