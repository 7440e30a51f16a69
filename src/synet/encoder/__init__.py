"""A frozen transformer, run by ONNX Runtime, that turns terms, sentences and mentions into unit vectors."""

from synet.encoder.model import DEFAULT_ENCODERS, Encoder, default_encoder, has_default_encoder

__all__ = ["DEFAULT_ENCODERS", "Encoder", "default_encoder", "has_default_encoder"]
