"""Text handling and the sentence encoder. Works without Django."""
