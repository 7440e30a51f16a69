"""Training a verifier on labelled triples, or on a curator's decisions."""

from synet.training.verifiers import train, train_synet

__all__ = ["train", "train_synet"]
