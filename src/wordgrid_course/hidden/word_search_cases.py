"""Hidden cases for Parts A to D.

A pattern has the letters a to f, and spaces between its rows. The seed renames its letters.
"""

import string
from collections.abc import Iterator
from random import Random
from typing import Any

from wordgrid import TEST_PUZZLE
from wordgrid.checks.bench import Call
from wordgrid.checks.model import Case

from .answers import answered
from .grids import (
    SYMBOLS,
    distinct_grid,
    every_grid,
    every_word,
    framed,
    random_grid,
    renaming,
    turned,
)

# Past any size that a student would assume, and into three-digit coordinates.
BEYOND = 105

# Rows in which findHorizontal looks for a word. Each is tried as it is and inside a border.
ROW_PATTERNS = {
    "forwards": [("-abc-", "abc"), ("-a--ab-", "ab"), ("--abcdef-", "abcdef"), ("-aabc-", "abc")],
    "backwards": [("-cba-", "abc"), ("---ba-", "ab"), ("--fedcba-", "abcdef"), ("-cbaa--", "abc")],
    "everyMatch": [
        ("-ab-ab-ab-", "ab"),
        ("-abab-", "ab"),
        ("-abcabc-", "abc"),
        ("-ababab-", "abab"),
        ("-bababa----", "abab"),
        ("-abcba-", "abc"),
        ("-cbabc-", "abc"),
        ("-aaaa-", "aa"),
        ("-ab-- --ab-", "ab"),
        ("-abc- ----- -abc-", "abc"),
        ("-ab-- --ba-", "ab"),
    ],
    "palindromes": [("-aba-", "aba"), ("--abba-", "abba"), ("---a-", "a"), ("-aa-", "aa")],
    "nearMisses": [
        ("-adc-abc-", "abc"),
        ("-abd-", "abc"),
        ("-dbc-", "abc"),
        ("-cbd-dba-", "abc"),
        ("-a-bc-", "abc"),
        ("-acbd-abcd-", "abcd"),
        ("-aba-cbc-", "abc"),
        ("-abcdfe-", "abcdef"),
        ("-a- -b- -c-", "abc"),
    ],
    "order": [("-ba-ab-ba-----", "ab"), ("----ab- -ab----", "ab"), ("-cba- -abc-", "abc")],
}
# The same, for what depends on touching an edge.
EDGE_PATTERNS = {
    "edges": [
        ("---- abc- ----", "abc"),
        ("---- -abc ----", "abc"),
        ("-abc- -----", "abc"),
        ("----- -abc-", "abc"),
        ("--- abc ---", "abc"),
        ("---- cba- ----", "abc"),
        ("---- -cba ----", "abc"),
        ("cba", "abc"),
        ("a", "a"),
        ("-- -- -- -- ab --", "ab"),
        ("--------ab", "ab"),
    ],
    "backwards": [("----- -cba-", "abc"), ("---- --ba", "ab")],
    "palindromes": [("----- -aba-", "aba"), ("--- --a", "a")],
    "nearMisses": [
        ("---ab c----", "abc"),
        ("c--ab", "abc"),
        ("ba--c", "abc"),
        ("a--cb", "abc"),
        ("---cb", "abc"),
        ("ab", "abc"),
        ("------- -ab-abc", "abc"),
    ],
}
# Grids and words for findWords. Each is tried as it is and transposed.
GRID_PATTERNS = {
    "everyMatch": [
        ("-ab-- --cd- ---ef", "ab cd ef"),
        ("-ab-ab-ba", "ab"),
        ("-ab- ---- --ab", "ab"),
        ("-ab-a ----b", "ab"),
        ("-abc-", "abc ab bc"),
    ],
    "duplicates": [("-ab -b-", "ab"), ("--a", "a"), ("-abc", "abc abc"), ("-ab-cd", "ab cd ab")],
    "absent": [
        ("-ab-", "cd ab"),
        ("--ab", "ab cd"),
        ("-ab-cd", "ab ef cd"),
        ("a-- -b- --c", "abc"),
        ("-ab", "abcdef"),
    ],
    "order": [
        ("-ab-cd", "cd ab"),
        ("-ab-cd", "ab cd"),
        ("-ab-c ----d", "cd ab"),
        ("----ab ------ -ab---", "ab"),
        ("---a ---b ab--", "ab"),
    ],
}


def _maker(part: str) -> Any:
    def case(concept: str, *args: Any, mixed: bool = False) -> Case:
        return answered(part, concept, Call(part, args), mixed=mixed)

    return case


def _renamed(rng: Random, grid: str, words: str) -> tuple[list[str], list[str]]:
    table = renaming(rng, "abcdef", string.ascii_lowercase)
    return grid.translate(table).split(), words.translate(table).split()


def print_grid(rng: Random) -> Iterator[Case]:
    case = _maker("printGrid")
    for height, width in ((1, 1), (1, 5), (4, 1), (2, 2), (3, 3), (2, 6), (5, 3)):
        yield case("letters", distinct_grid(rng, height, width, string.ascii_lowercase))
    for rows in every_grid("ab", (1, 2), (2, 1), (1, 3), (2, 2)):
        yield case("rows", rows)
    yield case("letters", TEST_PUZZLE)
    yield case("letters", ["0aZ-9", "-Zb10"])
    for height, width in ((3, 1), (6, 9), (2, BEYOND), (BEYOND, 2)):
        yield case("letters", random_grid(rng, height, width, "abcXYZ019-"), mixed=True)


def get_columns(rng: Random) -> Iterator[Case]:
    case = _maker("getColumns")
    shapes = {
        "square": ((1, 1), (2, 2), (4, 4), (7, 7)),
        "wide": ((1, 2), (2, 3), (1, 9), (3, 13)),
        "tall": ((2, 1), (3, 2), (9, 1), (13, 3)),
    }
    for concept, sizes in shapes.items():
        for height, width in sizes:
            yield case(concept, distinct_grid(rng, height, width))
    for rows in every_grid("ab", (1, 2), (2, 1), (1, 3), (3, 1), (2, 2)):
        yield case("repeats", rows)
    for height, width in ((3, 3), (5, 5), (12, 12), (11, 23), (23, 11)):
        yield case("repeats", random_grid(rng, height, width, "aA1-"))
    for concept, height, width in (("wide", 2, BEYOND), ("tall", BEYOND, 2)):
        yield case(concept, random_grid(rng, height, width, "aA1-"), mixed=True)
    yield (first := case("square", distinct_grid(rng, 3, 3)))
    yield first.after((distinct_grid(rng, 3, 3),), first.call.args)


def find_horizontal(rng: Random) -> Iterator[Case]:
    case = _maker("findHorizontal")
    for patterns in (ROW_PATTERNS, EDGE_PATTERNS):
        for concept, pairs in patterns.items():
            for pair in pairs:
                rows, (word,) = _renamed(rng, *pair)
                yield case(concept, rows, word)
                if patterns is ROW_PATTERNS:
                    yield case(concept, framed(rows), word)
    rows, (word,) = _renamed(rng, "------ --abc- ------", "abc")
    yield case("nearMisses", rows, word.upper())
    yield case("nearMisses", [row.upper() for row in rows], word)
    yield case("nearMisses", ["-a1c-abc-"], "a.c")
    yield case("forwards", framed(["-Ab-1"], "x"), "Ab-1")
    yield (first := case("forwards", rows, word))
    yield first.after((rows[1:], word), (rows, word[:2]), (rows, word))
    # One call covers every row of a length.
    for word in ("a", "aa", "ab", "aab", "aba", "abb", "abab", "abba"):
        yield case("everyMatch", every_word("ab", len(word) + 2), word, mixed=True)
    yield case("everyMatch", every_word("abc", 4), "abc", mixed=True)
    for height, width, length in ((12, 15, 3), (3, 30, 4), (25, 4, 2)):
        rows = random_grid(rng, height, width, "ab-")
        yield case("everyMatch", rows, rows[1][1 : 1 + length], mixed=True)
    long_word = "".join(rng.sample(string.ascii_lowercase, 14))
    yield case("forwards", framed([long_word, long_word[:-1] + "-"]), long_word)
    yield case("nearMisses", framed([long_word[::-1].upper()]), long_word, mixed=True)
    for word in ("abca", "1024", "--", "".join(rng.sample(SYMBOLS, 33))):
        rows = [word, word[::-1], word[:-1] + "_", "_" + word[1:], word[:0:-1] + "_"]
        yield case("everyMatch", rows, word, mixed=True)
    # Many matches, and coordinates that sort or run together wrongly as text or as one number.
    yield case("everyMatch", ["a" * 13] * 12, "aa", mixed=True)
    yield case("everyMatch", ["-" * BEYOND + "ab", "ba" + "-" * BEYOND], "ab", mixed=True)
    yield case("everyMatch", ["--"] * BEYOND + ["ab"], "ab", mixed=True)


def find_words(rng: Random) -> Iterator[Case]:
    case = _maker("findWords")
    for pattern in ("--abc ----- -----", "---- ---- abc-", "-cba", "---- cba-", "--- --- --- abc"):
        rows, words = _renamed(rng, pattern, "abc")
        yield case("across", rows, words)
        yield case("down", turned(rows), words)
    for concept, pairs in GRID_PATTERNS.items():
        for pair in pairs:
            rows, words = _renamed(rng, *pair)
            yield case(concept, rows, words)
            yield case(concept, turned(rows), words)
    yield case("across", ["-Ab1-", "-ab1-"], ["Ab1"])
    yield case("absent", ["-ab"], ["AB"])
    yield case("absent", ["ab"], [])
    yield (first := case("across", *_renamed(rng, "-abc ----", "abc")))
    yield first.after(_renamed(rng, "-a -b", "ab"), first.call.args)
    for rows in every_grid("ab", (1, 1), (1, 2), (2, 1), (2, 2)):
        yield case("everyMatch", rows, ["b", "ab", "aa", "a", "ba"], mixed=True)
    for height, width in ((7, 9), (11, 3)):
        rows = random_grid(rng, height, width, "abcd")
        yield case("everyMatch", rows, rng.choices(every_word("abcd", 3), k=8), mixed=True)
    rows = ["--ab------ab-", *["-" * 13] * 10, "-ba-------ab-"]
    rows[2] = rows[0]
    long_word = "".join(rng.sample(SYMBOLS, 33))
    for grid, words in ((rows, ["ab"]), ([long_word], [long_word, long_word[::-1]])):
        yield case("everyMatch", grid, words, mixed=True)
        yield case("everyMatch", turned(grid), words, mixed=True)
    yield case("everyMatch", ["1aA", "-Ba", "2b-"], every_word("aAbB12-", 2), mixed=True)
