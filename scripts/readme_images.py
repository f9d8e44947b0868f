"""Makes the README's pictures: python scripts/readme_images.py

The animation is the replay's own frames and sentences, for the master notebook's GameBoard.
"""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from teaching_pictures import ROOT, opening_puzzle

from wordgrid.pictures.canvas import Canvas
from wordgrid.pictures.palette import paletted
from wordgrid.pictures.scene import Scene
from wordgrid.pictures.style import ACTIVE, INK, MUTED, PAPER, TILE, Tone
from wordgrid.replay.calls import record
from wordgrid.replay.running import Code
from wordgrid.replay.search_film import SearchFilm
from wordgrid.replay.story import Step, is_refusal
from wordgrid.widgets.backtracking import stack_lines
from wordgrid_course.catalogue.scoring import runner_from_cells
from wordgrid_course.course.assignment import Assignment
from wordgrid_course.course.course import Course
from wordgrid_course.demo.submissions import master_answers

BOARD, WORD = ["XAXX", "CBBD"], "ABBC"
DENSITY = 1.25
_BAR = 44
_STACK_WIDTH = 225


def surround(film: SearchFilm, step: Step) -> Scene:
    """What the widget shows as text around its picture: the sentence and the call stack."""
    left, tone = film.backdrop.width, step.tone
    scene = Scene(left + _STACK_WIDTH, _BAR + film.backdrop.height + 6)
    scene.box((scene.width / 2, _BAR / 2 + 2), (scene.width - 16, _BAR - 10), tone.tint)
    scene.badge((28, _BAR / 2 + 2), Tone(tone.colour, tone.tint, symbol=tone.symbol or "▸"), 9)
    scene.text((46, _BAR / 2 + 2), step.sentence, 15, align="left")
    scene.text((left + 4, _BAR + 22), "Call stack", 13, MUTED, "bold", "left")
    lines = stack_lines(WORD, step)
    for depth, line in enumerate(lines):
        y, fill = _BAR + 48 + depth * 27, ACTIVE.tint if depth == len(lines) - 1 else TILE
        scene.box((left + _STACK_WIDTH / 2 - 3, y), (_STACK_WIDTH - 12, 23), fill, radius=4)
        scene.text((left + 10, y), line, 12.5, INK, "code", "left")
    return scene


def write_animation(path: Path) -> None:
    namespace = runner_from_cells(
        [master_answers(Assignment(Course(ROOT), "wordgames"))["GameBoard"]]
    ).namespace
    film = SearchFilm(record(Code("GameBoard", namespace), BOARD, WORD))
    frames, milliseconds = [], []
    # The finished search comes first, for viewers that show only one frame.
    for step in [film.steps[-1], *film.steps[:-1]]:
        frame = Image.open(io.BytesIO(Canvas(surround(film, step), DENSITY).png())).convert("RGB")
        picture = Image.open(io.BytesIO(film.paint(step).png())).convert("RGB")
        size = round(film.backdrop.width * DENSITY), round(film.backdrop.height * DENSITY)
        frame.paste(picture.resize(size, Image.Resampling.BOX), (0, round(_BAR * DENSITY)))
        frames.append(frame)
        hurried = step.visit and is_refusal(film.review, step.visit)
        milliseconds.append(3500 if step.kind == "end" else 170 if hurried else 1100)

    # One palette for all frames, so that each stores only what changed.
    samples = frames[len(frames) // 2], frames[-4]
    sheet = Image.new("RGB", (frames[0].width, frames[0].height * len(samples)), PAPER)
    for number, sample in enumerate(samples):
        sheet.paste(sample, (0, number * sample.height))
    palette = paletted(np.array(sheet.convert("RGBA")))
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=milliseconds, loop=0)


def main(folder: Path = ROOT / "docs" / "images") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "puzzle.png").write_bytes(Canvas(opening_puzzle(), 1.5).png())
    write_animation(folder / "replay.gif")


if __name__ == "__main__":
    main()
