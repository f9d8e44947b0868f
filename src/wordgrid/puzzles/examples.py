"""The puzzle and the word lists that the assignment's examples use."""

from pathlib import Path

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

# A str, so that it prints and concatenates like any file name a student has met.
LONG_WORDS = str(Path(__file__).resolve().parents[1] / "data" / "longwords.txt")

EXAMPLES = {"TEST_PUZZLE": TEST_PUZZLE, "TEST_WORDS": TEST_WORDS, "LONG_WORDS": LONG_WORDS}
