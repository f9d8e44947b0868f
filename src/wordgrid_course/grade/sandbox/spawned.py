"""On macOS and Windows: a worker that is a new Python, and talks over its standard streams."""

import functools
import os
import sys
from pathlib import Path

import psutil

from . import fence
from .readable import listable, readable
from .timer import ThreadTimer
from .worker import Worker


def main() -> None:
    marker, *names = sys.argv[1:]
    del sys.argv[1:]
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    parent = os.getppid()

    def is_orphan() -> bool:
        if sys.platform == "win32":  # where a process keeps its dead parent's number
            return not psutil.pid_exists(int(marker))
        return os.getppid() != parent

    worker = Worker(requests, replies, functools.partial(ThreadTimer, is_orphan=is_orphan))
    private = [Path(name) for name in names]
    fence.put_up(readable(private), listable(private), Path.cwd())
    worker.serve(guards=[])
    os._exit(0)
