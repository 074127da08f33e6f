"""The sentence encoder: English, Russian and Chinese in one vector space, without PyTorch."""

from classifier.encoder.folder import is_prepared
from classifier.encoder.model import DIMENSIONS, MODEL_ID, EncoderUnavailable
from classifier.encoder.preparation import prepare
from classifier.encoder.runtime import Analysis, Encoder, load, preload

__all__ = [
    "DIMENSIONS",
    "MODEL_ID",
    "Analysis",
    "Encoder",
    "EncoderUnavailable",
    "is_prepared",
    "load",
    "preload",
    "prepare",
]
