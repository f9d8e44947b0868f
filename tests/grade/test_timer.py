"""The clock behind the count of steps. The tests ring it themselves, so no speed matters."""

import builtins
import contextlib
from itertools import islice

import pytest

from wordgrid_course.sandbox.worker import timer
from wordgrid_course.sandbox.worker.steps import STEPS_PER_SECOND, TICKS


class HandTimer(timer.Timer):
    seconds = 100 / STEPS_PER_SECOND

    def _set(self, seconds):
        pass


def exit_worker(status):
    raise SystemExit


@pytest.mark.parametrize(
    ("steps_between_rings", "expected"),
    [
        ([0], ["overran"]),
        ([33], ["overran"]),
        ([34], ["counting", "returned"]),
        ([34, 32], ["counting", "overran"]),
        ([67, 0], ["counting", "counting", "returned"]),
        ([34, 33, 33], ["counting", "counting", "overran"]),
        ([34, 67], ["counting", "overran"]),
    ],
)
def test_only_a_call_that_keeps_taking_steps_gets_the_time_again(
    monkeypatch, steps_between_rings, expected
):
    monkeypatch.setattr(timer.os, "_exit", exit_worker)
    monkeypatch.setattr(timer.sys, "setrecursionlimit", lambda limit: None)
    monkeypatch.setattr(builtins, TICKS, None, raising=False)
    seen = []
    clock = HandTimer({}, lambda kind, body: seen.append(kind))

    def work():
        for steps in steps_between_rings:
            list(islice(getattr(builtins, TICKS), steps))
            clock._out_of_time(None)
        return "returned"

    with contextlib.suppress(SystemExit):
        seen.append(clock.call(work))
    assert seen == expected
