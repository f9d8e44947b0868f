"""Part C: findHorizontal."""
