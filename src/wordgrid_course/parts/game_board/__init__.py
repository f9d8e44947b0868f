"""Part E1: GameBoard."""
