"""The solver, worksheets and the puzzle studio."""
