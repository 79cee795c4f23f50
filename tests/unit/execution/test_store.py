"""The result store, and the list that keeps a large run's results out of memory."""

import random
import sqlite3
import tracemalloc

import pytest
from reporting import results_of

from judge.assessment.result_list import ResultList
from judge.content import Bytes
from judge.execution.store import ResultStore, Stored
from judge.model.result import Outcome
from judge.model.verdict import Verdict

WRONG = Stored(Outcome(Verdict.WA, message="expected 6, got 5"), Bytes(b"5\n"))
LARGE = Bytes(b"1234567\n" * 200_000)


@pytest.fixture
def opened(tmp_path):
    stores, warnings = [], []

    def open_store(**options):
        stores.append(ResultStore(tmp_path, warnings.append, **options))
        return stores[-1]

    open_store.warnings = warnings
    yield open_store
    for store in stores:
        store.close()


def test_what_one_judge_stores_another_finds_at_once(opened):
    first, second = opened(), opened()
    first.put("x", WRONG)
    assert (second.get("x"), second.get("y")) == (WRONG, None)
    second.forget("x")
    assert first.get("x") is None and not opened.warnings


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b"\xa2WA", b"\xa2AC"),
    ],
)
def test_a_damaged_store_is_set_aside(opened, damage):
    store = opened()
    store.put("x", WRONG)
    store.close()
    store.path.write_bytes(damaged := damage(store.path.read_bytes()))
    store = opened()
    assert store.get("x") is None
    store.put("x", WRONG)
    assert store.get("x") == WRONG and len(opened.warnings) == 1 and "damaged" in opened.warnings[0]
    assert store.path.with_name("damaged.sqlite").read_bytes() == damaged


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(LARGE.data[:-8]),
        lambda path: path.write_bytes(LARGE.data[:-2] + b"0\n"),
        lambda path: path.unlink(),
    ],
)
def test_a_large_text_that_is_damaged_is_not_found_until_it_is_kept_again(opened, damage):
    store = opened()
    store.put("x", Stored(text=store.keep_text("slot", LARGE)))
    kept = store.get("x").text
    assert kept.read() == LARGE.data
    damage(kept.path)
    assert store.get("x") is None
    store.put("x", Stored(text=store.keep_text("slot", LARGE)))
    assert store.get("x").text.read() == LARGE.data


def test_a_new_text_takes_the_place_of_the_last_one_in_its_slot(opened, tmp_path):
    store = opened()
    for key, slot in ("aa", "ba", "cc"):
        store.put(key, Stored(text=store.keep_text(slot, Bytes(key.encode() * 5000))))
    assert [store.get(key) is not None for key in "abc"] == [False, True, True]
    assert len(list(tmp_path.glob("results/generated/*/*"))) == 2


def test_a_text_that_is_too_large_for_a_row_removes_the_older_entry(opened):
    store = opened()
    store.put("x", WRONG)
    store.put("x", WRONG._replace(text=LARGE))
    assert store.get("x") is None


def test_a_store_that_cannot_be_written_gives_one_warning(tmp_path, opened):
    (tmp_path / "results").write_text("a file is in the way")
    store = opened()
    store.put("x", WRONG)
    assert store.get("x") is None and len(opened.warnings) == 1


def test_the_store_stays_within_its_bound_and_drops_the_oldest(opened):
    store, rng = opened(most_bytes=1 << 20), random.Random(1)
    store.put("old", WRONG)
    with sqlite3.connect(store.path) as database:
        database.execute("UPDATE outcomes SET used = 0")
    database.close()
    for number in range(3000):
        store.put(f"{rng.random()} {number}", WRONG._replace(text=Bytes(bytes(900))))
    store.put("new", WRONG)
    assert (store.get("old"), store.get("new")) == (None, WRONG)
    store.close()
    assert store.path.stat().st_size <= 1 << 20


def test_failures_are_kept_apart_by_owner(opened):
    store, key = opened(), ("p", "a\udcff", "c", 2)
    store.add_failure("here", key, "digest")
    assert (store.failures("here"), store.failures("there")) == ({key: "digest"}, {})
    store.forget_failure("here", key)
    assert not store.has_failures("here")


def test_a_long_list_of_results_reads_back_in_little_memory():
    odd = results_of({"not UTF-8: \udcff": "WA"})[0]

    def made():
        for number in range(5000):
            yield odd if number == 4000 else results_of({"a": "AC"}, output=f"{number:2000}")[0]

    kept = ResultList(memory_budget=10_000)
    tracemalloc.start()
    for result in made():
        kept.append(result)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    wanted = list(made())
    assert list(kept) == wanted and (kept[-1], kept[3:9]) == (wanted[-1], wanted[3:9])
    assert held < 500_000
