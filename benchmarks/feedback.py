"""Times `wordgrid feedback` beside unconfigured `nbgrader generate_feedback`, on the demo class.

    python benchmarks/feedback.py

Exits with 1 if wordgrid takes longer.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(folder: Path, module: str, *arguments: str) -> float:
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-m", module, *arguments]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        seconds(Path(scratch), "wordgrid_course", "demo")
        course = Path(scratch) / "demo"
        students = len(list((course / "submitted").iterdir()))
        shutil.rmtree(course / "feedback")
        ours = seconds(course, "wordgrid_course", "feedback")
        shutil.rmtree(course / "feedback")
        (course / "nbgrader_config.py").unlink()
        stock = seconds(course, "nbgrader", "generate_feedback", "wordgames")
    print(f"{students} students: wordgrid {ours:.1f} s, nbgrader {stock:.1f} s")
    print(f"{stock / ours:.1f} times faster (target 1)")
    return int(ours > stock)


if __name__ == "__main__":
    sys.exit(main())
