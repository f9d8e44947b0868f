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
        assignment = Path(scratch) / "demo"
        students = len(list((assignment / "submitted").iterdir()))
        shutil.rmtree(assignment / "feedback")
        ours = seconds(assignment, "wordgrid_course", "feedback")
        shutil.rmtree(assignment / "feedback")
        (assignment / "nbgrader_config.py").unlink()
        stock = seconds(assignment, "nbgrader", "generate_feedback", "wordgames")
    print(f"{students} students: wordgrid {ours:.1f} s, nbgrader {stock:.1f} s")
    print(f"{stock / ours:.1f} times faster (target 1)")
    return int(ours > stock)


if __name__ == "__main__":
    sys.exit(main())
