from itertools import pairwise

import pytest

from classifier.encoder import windows
from classifier.encoder.model import TEXT_TOKENS
from classifier.encoder.tokenizer import Tokenizer


class Numbers(Tokenizer):
    """Reads each number as its own id, so that a window shows where it was taken."""

    def __init__(self):
        self.characters_read = 0

    def ids(self, text):
        self.characters_read += len(text)
        return [int(number) for number in text.split()]


def numbers(count):
    return " ".join(map(str, range(count)))


@pytest.mark.parametrize(
    ("tokens", "expected"), [(0, 1), (1, 1), (126, 1), (127, 2), (220, 2), (221, 3), (784, 8), (1008, 8)]
)
def test_windows_cover_any_text_that_fits(tokens, expected):
    found = windows.split(Numbers(), numbers(tokens), 8)
    assert len(found) == expected
    assert all(len(window) <= TEXT_TOKENS for window in found)
    assert {token for window in found for token in window} == set(range(tokens))


def test_windows_overlap_when_there_is_room():
    found = windows.split(Numbers(), numbers(784), 8)
    assert all(len(set(left) & set(right)) >= windows.OVERLAP for left, right in pairwise(found))


@pytest.mark.parametrize("tokens", [1009, 4031, 4032, 200_000])
def test_too_few_windows_are_spread_from_start_to_end(tokens):
    found = windows.split(Numbers(), numbers(tokens), 8)
    assert [len(window) for window in found] == [TEXT_TOKENS] * 8
    assert (found[0][0], found[-1][-1]) == (0, tokens - 1)
    steps = [right[0] - left[0] for left, right in pairwise(found)]
    assert max(steps) < 1.5 * min(steps)


def test_little_of_a_huge_text_is_tokenised():
    tokenizer, text = Numbers(), numbers(500_000)
    windows.split(tokenizer, text, 8)
    assert tokenizer.characters_read < len(text) / 50


def test_blanks_cost_no_windows():
    assert windows.split(Numbers(), f"1{' ' * 500_000}2{' ' * 500_000}", 8) == [[1, 2]]


def test_a_single_window_is_the_start():
    assert windows.split(Numbers(), numbers(5000), 1) == [list(range(TEXT_TOKENS))]


def test_a_limit_below_one_is_refused():
    with pytest.raises(ValueError, match="at least 1"):
        windows.split(Numbers(), "1", 0)
