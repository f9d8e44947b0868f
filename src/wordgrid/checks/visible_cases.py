"""The cases that students see, with their answers written out.

A focused case holds as little as possible besides its own concept, and a Boggle word in one has
only one path.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from ..examples import TEST_PUZZLE, TEST_WORDS
from .bench import Call, WordFile
from .hints.path_signs import FREED_SQUARE, NEXT_NEIGHBOUR, NEXT_START
from .model import Case
from .parts import PARTS


def _maker(part: str) -> Callable[..., Case]:
    def case(concept: str, *args: Any, mixed: bool = False) -> Case:
        return PARTS[part].case(concept, Call(part, args[:-1]), args[-1], mixed=mixed)

    return case


def _print_grid() -> Iterator[Case]:
    case = _maker("printGrid")
    yield case("letters", ["ab", "cd"], "a b \n\nc d \n\n")
    yield case("letters", ["abc", "def", "ghi"], "a b c \n\nd e f \n\ng h i \n\n")
    yield case("letters", ["abc", "def"], "a b c \n\nd e f \n\n")
    yield case("letters", ["A1", "-b", "cc"], "A 1 \n\n- b \n\nc c \n\n")
    yield case("rows", ["aba", "aba"], "a b a \n\na b a \n\n")
    yield case("rows", ["a", "b", "c"], "a \n\nb \n\nc \n\n")
    yield case("spaces", ["word"], "w o r d \n\n")
    yield case("lineEnds", ["ab"], "a b \n\n")


def _get_columns() -> Iterator[Case]:
    case = _maker("getColumns")
    yield (small := case("square", ["ab", "cd"], ["ac", "bd"]))
    yield case("square", ["abc", "def", "ghi"], ["adg", "beh", "cfi"])
    yield case("square", ["a"], ["a"])
    yield case("wide", ["abcd", "efgh", "ijkl"], ["aei", "bfj", "cgk", "dhl"])
    yield case("wide", ["abc"], ["a", "b", "c"])
    yield (tall := case("tall", ["ab", "cd", "ef"], ["ace", "bdf"]))
    yield case("tall", ["a", "b"], ["ab"])
    yield case("repeats", ["aa", "bb"], ["ab", "ab"])
    yield case("repeats", ["aab", "ccd"], ["ac", "ac", "bd"])
    yield case("repeats", ["ab", "ab"], ["aa", "bb"])
    yield case("repeats", ["-a-", "b--", "-c-"], ["-b-", "a-c", "---"])
    yield small.after((["xy", "zw"],))
    yield tall.after(tall.call.args)


def _find_horizontal() -> Iterator[Case]:
    case = _maker("findHorizontal")
    yield (cat := case("forwards", ["------", "--cat-", "------"], "cat", [(1, 2)]))
    yield case("forwards", ["----", "-g--", "-go-", "----"], "go", [(2, 1)])
    yield case("forwards", TEST_PUZZLE, "center", [(1, 4)])
    yield (tac := case("backwards", ["------", "--tac-", "------"], "cat", [(1, 2)]))
    yield case("backwards", ["-----", "-----", "-og--", "-----"], "go", [(2, 1)])
    yield case("backwards", ["-tac--"], "cat", [(0, 1)])
    yield case("backwards", ["------", "--tac-"], "cat", [(1, 2)])
    yield case("backwards", TEST_PUZZLE, "wellesley", [(3, 0)])
    yield case("edges", ["---", "go-", "---"], "go", [(1, 0)])
    yield case("edges", ["---", "-go", "---"], "go", [(1, 1)])
    yield case("edges", ["-go-", "----"], "go", [(0, 1)])
    yield case("edges", ["-----", "--go-"], "go", [(1, 2)])
    yield case("edges", ["cat"], "cat", [(0, 0)])
    yield case("everyMatch", ["-go-go-"], "go", [(0, 1), (0, 4)])
    yield case("everyMatch", ["-----", "-go--", "--go-", "-----"], "go", [(1, 1), (2, 2)])
    yield case("everyMatch", ["----", "-go-", "-go-", "----"], "go", [(1, 1), (2, 1)])
    yield case("everyMatch", ["---------", "-abcabca-", "---------"], "abca", [(1, 1), (1, 4)])
    yield case("everyMatch", ["-meme", "me---"], "me", [(0, 1), (0, 2), (0, 3), (1, 0)])
    yield case("palindromes", ["-noon"], "noon", [(0, 1)])
    yield case("palindromes", ["--pop-"], "pop", [(0, 2)])
    yield case("palindromes", ["-----", "-eye-", "-----"], "eye", [(1, 1)])
    yield case("palindromes", ["----", "--a-", "----"], "a", [(1, 2)])
    yield case("nearMisses", ["--ca", "t---"], "cat", [])
    yield case("nearMisses", ["ac--t"], "cat", [])
    yield case("nearMisses", ["-cot-c-at-"], "cat", [])
    yield case("nearMisses", ["-cac-Cat-"], "cat", [])
    yield case("nearMisses", ["-cat-can-"], "cat", [(0, 1)])
    yield case("nearMisses", ["---------", "-act-cat-", "---------"], "cat", [(1, 5)])
    yield case("nearMisses", ["ca"], "cat", [])
    yield case("order", ["-og-go-"], "go", [(0, 1), (0, 4)])
    yield case("order", ["-----", "--go-", "-go--", "-----"], "go", [(1, 2), (2, 1)])
    yield case("format", ["-cs111-"], "cs111", [(0, 1)])
    yield case("format", ["-----"], "cat", [])
    yield cat.after(tac.call.args)
    yield tac.after(tac.call.args)


def _find_words() -> Iterator[Case]:
    case = _maker("findWords")
    yield (cat := case("across", ["----", "cat-"], ["cat"], [("cat", 1, 0)]))
    yield case("across", ["-go", "---", "---"], ["go"], [("go", 0, 1)])
    yield case("across", ["-Go", "---", "go-"], ["Go"], [("Go", 0, 1)])
    yield case("across", ["--tac"], ["cat"], [("cat", 0, 2)])
    yield (go := case("down", ["--g", "--o"], ["go"], [("go", 0, 2)]))
    yield case("down", ["---", "u--", "p--"], ["up"], [("up", 1, 0)])
    yield case("down", ["-t", "-a", "-c"], ["cat"], [("cat", 0, 1)])
    yield case("everyMatch", ["-go", "up-"], ["go", "up"], [("go", 0, 1), ("up", 1, 0)])
    yield case("everyMatch", ["go-go"], ["go"], [("go", 0, 0), ("go", 0, 3)])
    yield case("everyMatch", ["g-g", "o-o"], ["go"], [("go", 0, 0), ("go", 0, 2)])
    yield case("everyMatch", ["go-g", "---o"], ["go"], [("go", 0, 0), ("go", 0, 3)])
    yield case(
        "everyMatch",
        TEST_PUZZLE,
        TEST_WORDS,
        [
            *[("science", 0, 4), ("center", 1, 4), ("wellesley", 3, 0), ("python", 2, 0)],
            *[("computer", 2, 7), ("nested", 7, 0), ("loops", 3, 2)],
        ],
    )
    yield case("duplicates", ["up", "p-"], ["up"], [("up", 0, 0), ("up", 0, 0)])
    yield case("duplicates", ["--", "-a"], ["a"], [("a", 1, 1), ("a", 1, 1)])
    yield case("duplicates", ["-go"], ["go", "go"], [("go", 0, 1), ("go", 0, 1)])
    yield case("duplicates", ["-u", "-p"], ["up", "up"], [("up", 0, 1), ("up", 0, 1)])
    yield case("absent", ["-t", "-a", "-c"], ["cat", "dog"], [("cat", 0, 1)])
    yield case("absent", ["-go"], ["up", "go"], [("go", 0, 1)])
    yield case("absent", ["-up"], ["up", "go"], [("up", 0, 1)])
    yield case("absent", ["g-", "-o"], ["go"], [])
    yield case("absent", TEST_PUZZLE, [], [])
    yield case("order", ["go-up"], ["up", "go"], [("up", 0, 3), ("go", 0, 0)])
    yield case("order", ["upg", "--o"], ["go", "up"], [("go", 0, 2), ("up", 0, 0)])
    yield case("order", ["---g", "go-o"], ["go"], [("go", 1, 0), ("go", 0, 3)])
    yield case("order", ["--g", "g-o", "o--"], ["go"], [("go", 1, 0), ("go", 0, 2)])
    yield case(
        "order",
        ["-g-", "go-", "ogo"],
        ["go"],
        [("go", 1, 0), ("go", 2, 0), ("go", 2, 1), ("go", 1, 0), ("go", 0, 1), ("go", 1, 1)],
        mixed=True,
    )
    yield case("format", ["-cs111"], ["cs111"], [("cs111", 0, 1)])
    yield cat.after(go.call.args)
    yield go.after(go.call.args)


def _game_board() -> Iterator[Case]:
    def case(concept: str, board: Any, word: str, path: Any, *tags: str, **flags: bool) -> Case:
        return PARTS["GameBoard"].case(
            concept, Call("isWord", (word,), board), path, *tags, **flags
        )

    # The notebook's stages build on each other, so the words of the early ones keep off the edges.
    plain = ["ABCD", "EFGH", "IJKL", "MNOP"]
    yield case("oneLetter", plain, "G", "[(1,2)]")
    yield case("oneLetter", ["ab", "cd"], "D", "[(1,1)]")
    yield case("oneLetter", ["ab", "cd"], "A", "[(0,0)]")
    yield case("oneLetter", ["A"], "A", "[(0,0)]")
    yield case("oneLetter", plain, "Z", None)

    yield (fg := case("twoLetters", plain, "FG", "[(1,1), (1,2)]"))
    yield case("twoLetters", plain, "GF", "[(1,2), (1,1)]")
    yield (fj := case("twoLetters", plain, "FJ", "[(1,1), (2,1)]"))
    yield case("twoLetters", plain, "JF", "[(2,1), (1,1)]")
    yield case("twoLetters", plain, "FK", "[(1,1), (2,2)]")
    yield case("twoLetters", plain, "KF", "[(2,2), (1,1)]")
    yield case("twoLetters", plain, "GJ", "[(1,2), (2,1)]")
    yield case("twoLetters", plain, "JG", "[(2,1), (1,2)]")
    yield case("twoLetters", plain, "FH", None)

    yield case("edges", plain, "BA", "[(0,1), (0,0)]")
    yield case("edges", plain, "LP", "[(2,3), (3,3)]")
    yield case("edges", plain, "MI", "[(3,0), (2,0)]")
    yield case("edges", plain, "AD", None)
    yield case("edges", plain, "BN", None)
    yield case("edges", plain, "DE", None)
    yield case("edges", plain, "PZ", None)
    yield case("edges", ["ABCDEF"], "EF", "[(0,4), (0,5)]")
    yield case("edges", ["ABCDEF"], "FE", "[(0,5), (0,4)]")
    yield case("edges", ["A", "B", "C"], "CB", "[(2,0), (1,0)]")

    yield case("longWords", plain, "FGK", "[(1,1), (1,2), (2,2)]")
    yield case("longWords", plain, "KJF", "[(2,2), (2,1), (1,1)]")
    yield case("longWords", plain, "FKGJ", "[(1,1), (2,2), (1,2), (2,1)]")
    yield case("longWords", plain, "ABCDHLP", "[(0,0), (0,1), (0,2), (0,3), (1,3), (2,3), (3,3)]")
    yield case("longWords", plain, "FGKZ", None)
    yield case("longWords", plain, "FGI", None)

    yield case("noReuse", ["ab", "cd"], "aba", None)
    yield case("noReuse", ["AB"], "ABA", None)
    yield case("noReuse", plain, "FF", None)
    yield case("noReuse", plain, "FGKJF", None)
    yield case("noReuse", ["ABC-"], "ABC", "[(0,0), (0,1), (0,2)]")
    yield case("noReuse", ["CAAB-"], "CAAB", "[(0,0), (0,1), (0,2), (0,3)]")
    yield case("noReuse", ["----", "-CA-", "-BD-", "----"], "ACB", "[(1,2), (1,1), (2,1)]")
    yield case("noReuse", ["---", "-C-", "-A-", "-A-", "---"], "CAA", "[(1,1), (2,1), (3,1)]")

    fork, trap = ["CBABD"], ["XAXX", "CBBD"]
    yield case("deadEnds", fork, "ABC", "[(0,2), (0,1), (0,0)]", NEXT_NEIGHBOUR)
    yield case("deadEnds", fork, "ABD", "[(0,2), (0,3), (0,4)]", NEXT_NEIGHBOUR)
    yield case("deadEnds", trap, "ABBC", "[(0,1), (1,2), (1,1), (1,0)]", FREED_SQUARE)
    yield case("deadEnds", trap, "ABBD", "[(0,1), (1,1), (1,2), (1,3)]", FREED_SQUARE)
    yield case("deadEnds", ["AB-AC"], "AC", "[(0,3), (0,4)]", NEXT_START)
    yield case("deadEnds", ["AB-AC"], "AB", "[(0,0), (0,1)]", NEXT_START)
    yield case("deadEnds", ["A---", "--A-", "--B-", "----"], "AB", "[(1,2), (2,2)]", NEXT_START)
    yield case("deadEnds", ["----", "-AB-", "----", "---A"], "AB", "[(1,1), (1,2)]", NEXT_START)
    yield case("deadEnds", plain, "FGKJZ", None)
    lintseed = "[(0,0), (0,1), (1,1), (0,2), (1,3), (2,2), (3,3), (2,3)]"
    yield case("deadEnds", 4005, "LINTSEED", lintseed, mixed=True)

    yield fg.after(("FG",))
    yield fj.after(("FGZ",), ("JK",))

    yield case("anyCase", plain, "fg", "[(1,1), (1,2)]")
    yield case("anyCase", plain, "Kg", "[(2,2), (1,2)]")
    yield case("anyCase", ["ab", "cd"], "aB", "[(0,0), (0,1)]")
    yield case("anyCase", 4005, "collusion", None)
    destiny = "[(2,3), (2,2), (1,3), (0,2), (0,1), (1,1), (2,0)]"
    yield case("anyCase", 4005, "destiny", destiny, mixed=True)

    yield case("format", plain, "JK", "[(2,1), (2,2)]")
    yield case("format", plain, "Q", None)
    yield case("quiet", plain, "GK", "[(1,2), (2,2)]")


def _find_all_words() -> Iterator[Case]:
    paths = {
        "LIT": "[(0,0), (0,1), (0,2)]",
        "SHED": "[(1,3), (1,2), (2,2), (2,3)]",
        "HINT": "[(1,2), (0,1), (1,1), (0,2)]",
        "IT": "[(0,1), (0,2)]",
        "A": "[(3,1)]",
        "LIST": "[(3,0), (3,1), (3,2), (3,3)]",
        "LOVE": "[(1,0), (2,1), (2,2), (1,2)]",
        "EGO": "[(1,2), (1,1), (0,1)]",
        "ALPIST": "[(0,0), (1,0), (2,0), (3,1), (3,2), (3,3)]",
        "COLOVE": "[(0,2), (0,1), (1,0), (2,1), (2,2), (1,2)]",
        "EGOIST": "[(1,2), (1,1), (2,1), (3,1), (3,2), (3,3)]",
        "PLOSIVE": "[(2,0), (1,0), (2,1), (3,2), (3,1), (2,2), (1,2)]",
        "VOLAGE": "[(2,2), (2,1), (1,0), (0,0), (1,1), (1,2)]",
    }

    def case(concept: str, seed: int, text: str, found: str) -> Case:
        expected = [(word, paths[word]) for word in found.split()]
        return _maker("findAllWords")(concept, seed, WordFile(text), expected)

    yield case("board", 4005, "SHED\n", "SHED")
    yield case("board", 123, "ZEBRA\n", "")
    yield case("words", 123, "LOVE\nLIST\n", "LOVE LIST")
    yield case("words", 4005, "ZEBRA\nHINT\n", "HINT")
    yield case("words", 123, "ZEBRA\nLIST\n", "LIST")
    yield case("words", 4005, "LIT\n", "LIT")
    yield case("words", 4005, "IT\nA\n", "IT A")
    long_words = "ALPIST COLOVE EGOIST PLOSIVE VOLAGE"
    yield case("words", 123, "ALPIST\nCOLOVE\nEGOIST\nLOVELY\nPLOSIVE\nVOLAGE\n", long_words)
    yield case("fileLines", 4005, "shed\n", "SHED")
    yield case("fileLines", 123, "Love\n", "LOVE")
    yield case("fileLines", 123, "\nLOVE\n", "LOVE")
    yield case("fileLines", 4005, "SHED\nHINT", "SHED HINT")
    yield case("fileLines", 123, "plosive\nzebra\n\nEgo\n", "PLOSIVE EGO")
    yield case("format", 123, "LIST", "LIST")
    yield case("format", 4005, "HINT", "HINT")


_CASES = {
    "printGrid": _print_grid,
    "getColumns": _get_columns,
    "findHorizontal": _find_horizontal,
    "findWords": _find_words,
    "GameBoard": _game_board,
    "findAllWords": _find_all_words,
}


@functools.cache
def visible_cases(part: str) -> tuple[Case, ...]:
    return tuple(_CASES[part]())
