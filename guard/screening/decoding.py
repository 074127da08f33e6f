"""Read a text file as people really save one."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1251", "gb18030", "cp1252"]


def decode(raw: bytes) -> str | None:
    """Return the text with plain line ends, or None if it is not text."""
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        text = "\0"
    # Valid UTF-8 is never second-guessed, however odd it looks: hidden characters must reach the detectors.
    if "\0" in text and (best := from_bytes(raw, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()):
        text = str(best)
    return None if "\0" in text else plain_lines(text)


def plain_lines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
