"""What the assignment gives students to work with: boards, paths, puzzles and the game."""
