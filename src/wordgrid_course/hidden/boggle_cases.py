"""Hidden cases for Parts E1 and E2.

A pattern has the letters A to H, and spaces between its rows. The seed renames its letters.
"""

import itertools
import string
from collections.abc import Callable, Iterator, Sequence
from random import Random

from wordgrid import Board
from wordgrid.checks.bench import Call, WordFile
from wordgrid.checks.hints.path_signs import FREED_SQUARE, NEXT_NEIGHBOUR, NEXT_START, STEPS
from wordgrid.checks.model import Case
from wordgrid.paths import Square

from .answers import answered
from .grids import distinct_grid, every_grid, every_word, framed, random_grid, renaming, turned

# Some students give Q a rule of its own. That is tested apart, so that no seed adds to its cost.
LETTERS = string.ascii_uppercase.replace("Q", "")

# A trap springs only if the wrong branch is tried first, so each has a word for either branch.
# All are tried as they are, transposed, and inside a border. No word here has two paths.
TRAPS: list[tuple[str, ...]] = [
    ("deadEnds", "CBABD", "ABC ABD", NEXT_NEIGHBOUR),
    ("deadEnds", "DCBABCE", "ABCD ABCE ABCF", NEXT_NEIGHBOUR),
    ("deadEnds", "-A-- CBBD", "ABBC ABBD", FREED_SQUARE),
    ("deadEnds", "BA-AC", "AB AC", NEXT_START),
    ("deadEnds", "CAAD", "AAC AAD", FREED_SQUARE, NEXT_START),
    # The C fails when it is reached through one B, and must be tried again through the other.
    ("deadEnds", "--A-- DB-BE --C--", "ABCBD ABCBE", FREED_SQUARE),
    ("noReuse", "AB", "ABA AA"),
    ("noReuse", "AB DC", "ABCDA ABCDB ABCD"),
    ("noReuse", "BAAC", "BAAC BAAA"),
    ("noReuse", "ABCBD", "ABCBA"),
    # Whichever C is tried first is a dead end; backing out of it must not free the A.
    ("noReuse", "CBC -A-", "ABCA ABCBA"),
]


def _case(concept: str, board: list[str] | int, word: str, *tags: str, mixed: bool = False) -> Case:
    return answered("GameBoard", concept, Call("isWord", (word,), board), *tags, mixed=mixed)


def _spelt(rows: Sequence[Sequence[str]], *path: Square) -> str:
    return "".join(rows[row][col] for row, col in path)


def _walk(rng: Random, height: int, width: int, length: int) -> list[Square]:
    """A random path of up to this many squares."""
    path = [(rng.randrange(height), rng.randrange(width))]
    while len(path) < length:
        around = [(path[-1][0] + down, path[-1][1] + right) for down, right in STEPS]
        free = [
            (r, c) for r, c in around if 0 <= r < height and 0 <= c < width and (r, c) not in path
        ]
        if not free:
            break
        path.append(rng.choice(free))
    return path


def game_board(rng: Random) -> Iterator[Case]:
    yield from _without_choices(rng)
    yield from _edges(rng)
    for concept, pattern, words, *tags in TRAPS:
        table = renaming(rng, "ABCDEFGH", LETTERS)
        rows = pattern.translate(table).split()
        for board in (rows, turned(rows), framed(rows)):
            for word in words.translate(table).split():
                yield _case(concept, board, word, *tags)
    yield from _mixed(rng)
    yield from _large(rng)


def _without_choices(rng: Random) -> Iterator[Case]:
    """No letter is on these boards twice, so a search never has to back up."""
    rows = distinct_grid(rng, 4, 4, LETTERS)
    absent = next(letter for letter in LETTERS if letter not in "".join(rows))
    inner = [(1, 1), (1, 2), (2, 2), (2, 1)]
    for square in (*inner[::2], (0, 0), (0, 2), (2, 0), (3, 3)):
        yield _case("oneLetter", rows, _spelt(rows, square))
    yield _case("oneLetter", [absent], absent)
    yield _case("oneLetter", rows, absent)
    for pair in itertools.permutations(inner, 2):
        yield _case("twoLetters", rows, _spelt(rows, *pair))
    for word in (_spelt(rows, (1, 1), (1, 3)), _spelt(rows, (2, 2), (0, 1))):
        yield _case("twoLetters", rows, word)
    yield _case("twoLetters", rows, rows[1][1] + absent)
    yield _case("twoLetters", rows, absent + rows[1][1])

    snake = [(row, col if row % 2 == 0 else 3 - col) for row in range(4) for col in range(4)]
    crossing = [(1, 1), (2, 2), (1, 2), (2, 1)]
    paths = [inner[:3], inner[::-1], inner[1:], crossing, snake[:3], snake[:9], snake]
    diagonals = [(3, 3), (2, 2), (1, 1), (0, 0), (0, 1), (1, 2), (2, 3)]
    upright = [(col, row) for row, col in snake]
    for path in (*paths, diagonals, upright[:5], upright[:3:-1]):
        yield _case("longWords", rows, _spelt(rows, *path))
    word = _spelt(rows, *inner)
    for near in (word[:3] + absent, word[0] + absent + word[2:], word[:2] + rows[2][0]):
        yield _case("longWords", rows, near)
    yield _case("longWords", rows, _spelt(rows, *snake) + absent)

    yield (first := _case("twoLetters", rows, word[:2]))
    yield (second := _case("twoLetters", rows, word[1:3]))
    yield first.after((word[:2],))
    yield first.after((word[:3] + absent,))
    yield second.after((word,), (absent,), (word[::-1],))
    yield _case("anyCase", rows, word[:2].lower())
    yield _case("anyCase", rows, word[1:3].capitalize())
    yield _case("anyCase", rows, word[0].lower() + word[3])
    yield _case("anyCase", [row.lower() for row in rows], word[2:].lower())
    yield _case("anyCase", rows, (word[0] + absent).lower())
    # Evidence for these concepts on a board of the usual size, clear of its edges.
    for concept in ("noReuse", "deadEnds"):
        yield _case(concept, rows, word[:3])
        yield _case(concept, rows, word[:0:-1])
        yield _case(concept, rows, word + (word[0] if concept == "noReuse" else absent))


def _edges(rng: Random) -> Iterator[Case]:
    rows = distinct_grid(rng, 4, 4, LETTERS)
    for outer, inner in (((0, 1), (1, 1)), ((2, 0), (2, 1)), ((3, 2), (2, 2)), ((1, 3), (1, 2))):
        yield _case("edges", rows, _spelt(rows, outer, inner))
        yield _case("edges", rows, _spelt(rows, inner, outer))
    for corner, inner in (((0, 0), (1, 1)), ((0, 3), (1, 2)), ((3, 0), (2, 1)), ((3, 3), (2, 2))):
        yield _case("edges", rows, _spelt(rows, inner, corner))
    for pair in (((1, 0), (1, 3)), ((0, 2), (3, 2)), ((1, 3), (2, 0)), ((0, 0), (3, 3))):
        yield _case("edges", rows, _spelt(rows, *pair))
        yield _case("edges", rows, _spelt(rows, *pair[::-1]))
    for height, width in ((1, 2), (2, 1), (2, 3), (3, 2), (2, 7), (7, 2), (5, 5)):
        rows = distinct_grid(rng, height, width, LETTERS)
        last = (height - 1, width - 1)
        before = (height - 1, width - 2) if width >= height else (height - 2, width - 1)
        yield _case("edges", rows, _spelt(rows, before, last))
        yield _case("edges", rows, _spelt(rows, last, before))


def _mixed(rng: Random) -> Iterator[Case]:
    for rows in every_grid("AB", (2, 2), (1, 4)):
        for word in every_word("AB", 3):
            yield _case("deadEnds", rows, word, mixed=True)
    # Two or three letters make a board full of dead ends; its size keeps a slow search quick.
    for height, width, letters in [(2, 3, "AB"), (3, 2, "AB"), (3, 3, "ABC"), (3, 4, "ABC")] * 4:
        rows = random_grid(rng, height, width, letters)
        word = _spelt(rows, *_walk(rng, height, width, 6))
        yield _case("deadEnds", rows, word, mixed=True)
        yield _case("deadEnds", rows, word[:4] + rng.choice(letters), mixed=True)
    for length in (4, 6, 8):
        seed = rng.randrange(10_000)
        word = _spelt(Board(seed).board, *_walk(rng, 4, 4, length))
        yield _case("deadEnds", seed, word, mixed=True)


def _large(rng: Random) -> Iterator[Case]:
    """What shows only on big boards, in long words or after a long search."""
    # Two-digit squares that look alike as text, such as (1,11) and (11,1), and long straight runs.
    path = [(row, 12 - row) for row in range(1, 12)] + [(row, 1) for row in range(10, 0, -1)]
    path += [(1, col) for col in range(2, 7)]
    letters = dict(zip(path, rng.sample(string.ascii_uppercase, len(path)), strict=True))
    rows = ["".join(letters.get((row, col), "-") for col in range(12)) for row in range(12)]
    yield _case("longWords", rows, _spelt(rows, *path), mixed=True)
    yield _case("longWords", ["QUIT"], "QUIT", mixed=True)
    yield _case("longWords", ["QIT"], "QUIT", mixed=True)
    top, bottom = distinct_grid(rng, 2, 10, LETTERS)
    yield _case("noReuse", [top, bottom], top + bottom[::-1] + top[0], mixed=True)
    # Hundreds of dead ends come before the right start, from whichever side the search begins.
    rows = [*["AAA----------"] * 2, "-" * 13, "---AAAAAAB---", "-" * 13, *["----------AAA"] * 2]
    yield _case("deadEnds", rows, "AAAAAAB", mixed=True)


def find_all_words(rng: Random) -> Iterator[Case]:
    # In a file, a digit stands for a word of that length on the board, and x for one that is not.
    files = {
        "board": ["", "x\n"],
        "words": ["5\n", "4\n5\n6\n", "x\n4\n", "4\nx\nx\n5\n", "3\n", "2\n", "1\n", "9\n"],
        "fileLines": ["\n4\n", "4\n\n\n5\n\n", "4\n5"],
    }
    for concept, layouts in files.items():
        for layout in layouts:
            yield _file_case(rng, concept, layout)
    for spelling in (str.lower, str.title):
        yield _file_case(rng, "fileLines", "5\n", spelling)
    yield _file_case(rng, "words", "4\n5\nx\n6\n4\n5\n3\n")
    yield from _rare_files(rng)


def _rare_files(rng: Random) -> Iterator[Case]:
    def case(concept: str, seed: int, text: str, *earlier: int) -> Case:
        file = WordFile(text)
        call = Call("findAllWords", (seed, file), earlier=tuple((each, file) for each in earlier))
        return answered("findAllWords", concept, call, mixed=True)

    snake = [(row, col if row % 2 == 0 else 3 - col) for row in range(4) for col in range(4)]
    seed = -rng.randrange(1, 10_000)
    word = _spelt(Board(seed).board, *snake)
    yield case("words", seed, f"{word}\n")
    yield case("words", seed, f"{word[:2]}\n{word[:2]}\n")
    # Past a limit on lines or characters that was left in from trying the long file.
    yield case("fileLines", seed, "\n" * 5001 + f"{word[:2]}\n")
    yield case("words", 0, "E\nT\nA\nO\n", 123)


def _is_plain(word: str) -> bool:
    """Repeated letters are kept out of short words, so that their cost does not vary by seed."""
    return word not in ("", "NONE", "NOT", "FALSE") and (
        len(word) > 6 or len(set(word)) == len(word)
    )


def _file_case(
    rng: Random, concept: str, layout: str, spelling: Callable[[str], str] = str
) -> Case:
    seed = rng.randrange(10_000)
    rows = Board(seed).board
    absent = [letter for letter in LETTERS if not any(letter in row for row in rows)]
    lines: list[str] = []
    for item in layout.split("\n"):
        word = ""
        while item and (word in lines or not _is_plain(word)):
            word = _spelt(rows, *_walk(rng, 4, 4, 4 if item == "x" else int(item)))
            word += rng.choice(absent) * (item == "x")
        lines.append(word)
    text = spelling("\n".join(lines))
    return answered("findAllWords", concept, Call("findAllWords", (seed, WordFile(text))))
