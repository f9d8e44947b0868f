"""A made-up class, for `wordgrid demo`, the tests and the benchmarks."""
