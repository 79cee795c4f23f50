"""The further cases that `judge audit --fix` chooses."""

from itertools import islice
from types import SimpleNamespace

from judge.content import Bytes
from judge.search.audit.inputs import Probe
from judge.search.audit.pool import ProbePool
from judge.search.audit.subject import Check
from judge.search.audit.variety import Variety


def probe(text, answer, behaviour):
    case = SimpleNamespace(expected={None: Bytes(answer)})
    return Probe(text, (Check(case, None, 0),), behaviour, is_vouched=True)


def test_one_common_answer_does_not_fill_the_suite():
    pool = ProbePool(seed=1)
    for size in range(11):
        pool.add(probe(b"1" * 2**size, b"impossible", behaviour=size))
    rare = [probe(b"%d" % number, b"%d" % number, behaviour="number") for number in range(10, 18)]
    for one in rare:
        pool.add(one)
    variety = Variety(None, SimpleNamespace(pool=pool, survivors=dict), [], seed=1)
    chosen = list(islice(variety.choices([], 10), 10))
    assert sum(one in rare for one in chosen) >= 5
