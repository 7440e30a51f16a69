"""Vectors, neighbours and the ranker: their speed, the IBW paper's tables, and the ranker's training and figures."""
