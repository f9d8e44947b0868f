"""Part A: printGrid."""
