"""Part E2: a right answer."""

from ..game_board.reference import GameBoard


def findAllWords(seed: int, filename: str) -> None:
    game = GameBoard(seed)
    print(game)
    with open(filename, encoding="utf-8") as lines:
        for line in lines:
            word = line.strip().upper()
            if word and (path := game.isWord(word)):
                print(f"{word}: {path}")
