import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor

from core.imaging.budget import Budget


def test_threads_never_hold_more_than_the_whole_unless_alone():
    budget, held, seen = Budget(100), [], []

    def work(amount):
        with budget.reserved(amount):
            held.append(amount)
            seen.append(list(held))
            time.sleep(0.002)
            held.remove(amount)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, random.Random(0).choices([5, 30, 60, 100, 400], k=80)))
    assert all(sum(amounts) <= 100 or len(amounts) == 1 for amounts in seen)
    assert max(map(len, seen)) > 1


def test_tasks_are_served_in_order_and_a_cancelled_one_frees_its_place():
    budget, served = Budget(10), []

    async def work(name, amount):
        async with budget.awaited(amount):
            served.append(name)

    async def main():
        async with budget.awaited(6):
            claims = {"cancelled": 10, "large": 10, "small": 1}
            tasks = [asyncio.create_task(work(*claim)) for claim in claims.items()]
            await asyncio.sleep(0.01)
            tasks[0].cancel()
            await asyncio.sleep(0.01)
            assert not served
        await asyncio.gather(*tasks[1:])

    asyncio.run(main())
    assert served == ["large", "small"]


def test_a_loan_passes_the_queue_and_waits_only_for_what_has_come_in():
    budget, served = Budget(10), []

    def borrow():
        with budget.lent(10, patience=20):
            served.append("loan")

    async def upload():
        async with budget.awaited(2):
            served.append("upload")

    async def main():
        async with budget.awaited(5, outgoing=True):
            async with budget.awaited(5):
                waiting = asyncio.gather(upload(), asyncio.to_thread(borrow))
                await asyncio.sleep(0.3)
                assert not served
            await asyncio.wait_for(waiting, 10)

    asyncio.run(main())
    assert served == ["loan", "upload"]
