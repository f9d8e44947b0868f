"""Part E1: a right answer."""

from wordgrid import Board, formatPath
from wordgrid.puzzles.paths import Square


class GameBoard(Board):
    def isWord(self, word: str) -> str | None:
        word = word.upper()
        for row in range(self.numRows):
            for col in range(self.numCols):
                path: list[Square] = []
                if self.findPath(word, path, row, col):
                    return formatPath(path)
        return None

    def findPath(self, wordToFind: str, pathSoFar: list[Square], row: int, col: int) -> bool:
        if self.board[row][col] != wordToFind[:1] or (row, col) in pathSoFar:
            return False
        pathSoFar.append((row, col))
        if len(wordToFind) == 1 or any(
            self.findPath(wordToFind[1:], pathSoFar, next_row, next_col)
            for next_row in range(max(row - 1, 0), min(row + 2, self.numRows))
            for next_col in range(max(col - 1, 0), min(col + 2, self.numCols))
        ):
            return True
        pathSoFar.pop()
        return False
