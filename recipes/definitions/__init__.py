"""The pair scorer's corpora, labels and trees."""
