"""Verifiers give a triple the probability that its left and right are synonyms."""

from synet.verifier.boosted.boosting import adapt_verifier, train_verifier
from synet.verifier.loading import judge, language_of, load_verifier
from synet.verifier.protocol import Verifier

__all__ = ["Verifier", "adapt_verifier", "judge", "language_of", "load_verifier", "train_verifier"]
