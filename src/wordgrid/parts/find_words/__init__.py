"""Part D: findWords."""
