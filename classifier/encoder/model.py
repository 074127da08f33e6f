"""Which model this is. Stored vectors depend on every value here."""

MODEL_ID = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

WEIGHTS = "model.safetensors"
VOCABULARY = "sentencepiece.bpe.model"
SHA256 = {
    VOCABULARY: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
}

DIMENSIONS = 384
LAYERS = 12
HEADS = 12
NORM_EPSILON = 1e-12
MAX_TOKENS = 128
TEXT_TOKENS = MAX_TOKENS - 2  # the start and end marks count too


class EncoderUnavailable(Exception):
    """The encoder is not prepared, is damaged, or could not be downloaded."""
