"""Part E2: findAllWords."""
