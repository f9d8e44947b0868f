"""Grades submitted/ into autograded/ and the gradebook. See docs/grader.md."""
