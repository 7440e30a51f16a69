"""The verifiers' triples and trees."""
