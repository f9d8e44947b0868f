"""Part B: getColumns."""
