"""The earlier name of `classifier.learned.ngrams`."""

from classifier.learned.ngrams import BITS, BUCKETS, LONGEST_GRAM, Grams, grams

__all__ = ["BITS", "BUCKETS", "LONGEST_GRAM", "Grams", "grams"]
