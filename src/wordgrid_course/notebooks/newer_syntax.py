"""Tells code that a newer Python would accept from code that no Python would."""

import functools
import re
import subprocess
import sys

OUR_PYTHON = "{}.{}".format(*sys.version_info)


@functools.lru_cache(maxsize=64)
def python_needed(code: str) -> str:
    """Such as "3.12", if that is all that keeps this code from being read. Ruff knows each."""
    target = f"--target-version=py{OUR_PYTHON.replace('.', '')}"
    options = ["--isolated", "--no-cache", "--select=E9", "--output-format=concise", target]
    command = [sys.executable, "-P", "-m", "ruff", "check", *options, "-"]
    report = subprocess.run(command, input=code.encode(), capture_output=True).stdout
    versions = re.findall(rb"syntax was added in Python 3\.(\d+)", report)
    is_all = len(versions) == len(re.findall(rb"(?m)^-:\d+:\d+:", report))
    return f"3.{max(map(int, versions))}" if versions and is_all else ""
