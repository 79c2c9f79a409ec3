import math
from contextlib import contextmanager
from random import Random

import pytest

from tieout.filings.edgar.pacer import Pacer
from tieout.settings import load_settings


class Clock:
    """A slate on which time passes only as the test says."""

    def __init__(self):
        self.numbers, self.now = {}, 1e6

    @contextmanager
    def held(self):
        yield self.numbers, self.now


@pytest.mark.parametrize("rate", [0.5, 1, 2.5, 9.3, 10, 25])
def test_late_requests_are_made_up_for_but_no_second_has_too_many(rate):
    pacer, dice = Pacer("origin", load_settings(None, edgar_rate=rate)), Random(1)
    clock = pacer._slate = Clock()
    sent = []
    for _ in range(500):
        while wait := pacer.take_turn():
            clock.now += wait + 1e-6
        clock.now += dice.expovariate(rate * 10)  # late by a tenth of the interval, on average
        pacer.end_turn()
        sent.append(clock.now)
    most = math.ceil(rate)
    assert min(later - one for one, later in zip(sent, sent[most:], strict=False)) >= 1
    used = (len(sent) - 1) / (sent[-1] - sent[0]) / rate
    assert (0.98 if 9 < rate <= 10 else 0.9) < used <= 1.02
