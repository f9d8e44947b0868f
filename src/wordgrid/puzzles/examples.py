"""The puzzle and the word lists that the assignment's examples use."""

import atexit
from contextlib import ExitStack
from importlib.resources import as_file, files

TEST_PUZZLE = [
    "----s-------",
    "----center--",
    "p---i--r----",
    "yelsellew---",
    "t-o-n--t----",
    "h-o-c--u---1",
    "o-p-e--p--1-",
    "nested-m-1--",
    "-------os---",
    "-------c----",
]
TEST_WORDS = ["cs111", "science", "center", "wellesley", "python", "computer", "nested", "loops"]

# TEST_PUZZLE with filler letters in place of its dashes.
FILLED_PUZZLE = [
    "dsbosiddecxr",
    "ukopcenterxv",
    "pxkfimnrhojx",
    "yelsellewqsj",
    "thoenjktzunk",
    "haoqciduaus1",
    "okppedlpay1w",
    "nestednma1hj",
    "snkplgvosftj",
    "cmwpullcdzpl",
]

# When the library is imported from the students' zip, the list is a temporary copy.
_copies = ExitStack()
atexit.register(_copies.close)
# A str, so that it prints and concatenates like any file name a student has met.
LONG_WORDS = str(_copies.enter_context(as_file(files("wordgrid") / "data" / "longwords.txt")))

EXAMPLES = {"TEST_PUZZLE": TEST_PUZZLE, "TEST_WORDS": TEST_WORDS, "LONG_WORDS": LONG_WORDS}
