"""What play, find-all and puzzle take from the command line: seeds, boards and word files."""

import argparse
import reprlib

from wordgrid import Board
from wordgrid.puzzles.typed import typed_board, typed_seed

from ..errors import UserError
from ..files import DOCUMENTS, decode

MAX_MEGABYTES = 50


def add_board_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("seed", nargs="?", metavar="SEED", help="a whole number: rolls a 4×4 board")
    parser.add_argument(
        "--board", metavar="ROWS", help="your own board in place of a seed: lite/rnhs/yjed/iaye"
    )


def chosen_board(seed: str | None, rows: str | None) -> Board | None:
    if rows is None:
        if seed is not None and "/" in seed and seed.replace("/", "").isalpha():
            raise UserError(f"A typed board goes after --board, as in --board {seed}.")
        return None if seed is None else Board(read_seed(seed))
    if seed is not None:
        raise UserError("Give a seed or --board, not both.")
    try:
        return Board(typed_board(rows))
    except ValueError as error:
        raise UserError(str(error)) from None


def read_seed(text: str) -> int:
    seed = typed_seed(text)
    if seed is None:
        raise UserError(f"A seed is a whole number, like 4005, not {reprlib.repr(text)}.")
    return seed


def read_word_file(path: str) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_MEGABYTES * 1_000_000 + 1)
    except FileNotFoundError:
        raise UserError(f"There is no file {path}. Check its name and folder.") from None
    except IsADirectoryError:
        raise UserError(f"{path} is a folder. Name a text file of words.") from None
    if len(data) > MAX_MEGABYTES * 1_000_000:
        raise UserError(f"{path} is over {MAX_MEGABYTES} MB. Use a shorter list of words.")
    if data.startswith(DOCUMENTS) or "\0" in (text := decode(data).text):
        raise UserError(f"{path} is not plain text. Save the words as a .txt file, one per line.")
    # Files that were joined end to end have byte-order marks in the middle too.
    return text.replace("\ufeff", "").rstrip("\x1a")
