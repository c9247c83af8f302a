import asyncio
import time

from bot.people.rate_limit import RateLimit


def test_each_key_has_its_own_allowance_and_a_refusal_costs_nothing():
    limit = RateLimit(3)
    assert [limit.allows("ann", events) for events in (2, 2, 1, 1)] == [True, False, True, False]
    assert limit.is_used_up("ann") and not limit.is_used_up("bob")
    assert not limit.allows("bob", 4) and limit.allows("bob", 3)


def test_waiting_lasts_until_the_oldest_event_has_left_the_window():
    limit, began = RateLimit(1, 0.1), time.monotonic()
    for _ in range(3):
        asyncio.run(limit.wait("chat"))
    assert time.monotonic() - began >= 0.19
