"""Scores for verifiers, sets and rankings."""
