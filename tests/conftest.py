import itertools

import pytest
from hypothesis import settings

from club import Club

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def new_location(tmp_path):
    """Makes places where no book is yet."""
    numbers = itertools.count(1)
    return lambda: str(tmp_path / f"book{next(numbers)}.db")


@pytest.fixture
def new_club(new_location):
    """Makes books with any settings. Each must still verify when its test ends."""
    clubs = []

    def make(**settings):
        clubs.append(Club(new_location(), **settings))
        return clubs[-1]

    yield make
    for club in clubs:
        with club.book:
            assert club.faults() == []


@pytest.fixture
def club(new_club):
    return new_club()
