"""The instructor's side of wordgrid. It holds the answers and never goes to students."""
