"""The progress bar that long commands show on a terminal."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

# Its monitor thread would make forking unsafe.
tqdm.monitor_interval = 0


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    bar: Iterable[T] = tqdm(items, label, total, unit=" students", leave=False, disable=None)
    return bar
