"""Verifiers give a triple the probability that its left and right are synonyms."""

from synet.verifier.fitting import train_verifier
from synet.verifier.loading import judge, language_of, load_verifier
from synet.verifier.protocol import Verifier

__all__ = ["Verifier", "judge", "language_of", "load_verifier", "train_verifier"]
