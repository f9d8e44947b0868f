"""Runs a student's code in a confined worker, and lets only plain data out."""
