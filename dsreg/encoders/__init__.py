"""Frozen image encoders that turn frames into an embedding: a pretrained checkpoint, or the pooled pixels."""

from dsreg.encoders.encoder import Encoder, load_encoder

__all__ = ["Encoder", "load_encoder"]
