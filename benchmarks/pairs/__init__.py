"""Measuring the pairs that `mine` accepts."""
