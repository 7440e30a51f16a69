"""Training the pair scorer, and measuring what `mine` accepts."""
