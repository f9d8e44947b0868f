"""For each part: the misconceptions, what to say about each, and how it shows in a result."""
