"""From the marked notebooks and the gradebook to a page for each student."""
