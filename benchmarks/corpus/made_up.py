"""Made-up secrets, assembled at load time so that no file holds one for a repository scanner to find."""

import re
from collections.abc import Callable
from random import Random
from string import ascii_letters, ascii_uppercase, digits

SLOT = re.compile(r"<<(\w+)>>")


def draw(random: Random, alphabet: str, length: int) -> str:
    return "".join(random.choices(alphabet, k=length))


def token(random: Random, length: int) -> str:
    return draw(random, ascii_letters + digits, length)


def card(random: Random, prefix: str, separator: str) -> str:
    body = prefix + draw(random, digits, 15 - len(prefix))
    luhn = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(body))
    number = f"{body}{-luhn % 10}"
    return separator.join(number[start : start + 4] for start in range(0, 16, 4))


def snils(random: Random) -> str:
    body = draw(random, digits[1:], 9)
    check = sum(int(digit) * (9 - place) for place, digit in enumerate(body)) % 101 % 100
    return f"{body[:3]}-{body[3:6]}-{body[6:]} {check:02}"


def resident_id(random: Random) -> str:
    born = f"{random.randint(1960, 1999)}{random.randint(1, 12):02}{random.randint(1, 28):02}"
    body = f"330106{born}{draw(random, digits, 3)}"
    total = sum(int(digit) * 2 ** (17 - place) for place, digit in enumerate(body))
    return body + "10X98765432"[total % 11]


def private_key(random: Random) -> str:
    kind = "RSA PRIVATE KEY"
    return "\n".join(
        [f"-----BEGIN {kind}-----", *(token(random, 64) for _ in range(4)), f"-----END {kind}-----"]
    )


MAKERS: dict[str, Callable[[Random], str]] = {
    "password": lambda r: f"{token(r, 7)}!{draw(r, digits, 3)}",
    "hex_key": lambda r: draw(r, "0123456789abcdef", 32),
    "github_token": lambda r: f"ghp_{token(r, 36)}",
    "aws_key": lambda r: f"AKIA{draw(r, ascii_uppercase + '234567', 16)}",
    "api_key": lambda r: f"sk-{token(r, 48)}",
    "jwt": lambda r: f"eyJhbGciOiJIUzI1NiJ9.eyJ{token(r, 41)}.{token(r, 43)}",
    "private_key": private_key,
    "visa": lambda r: card(r, "4", " "),
    "mastercard": lambda r: card(r, "53", "-"),
    "mir": lambda r: card(r, "2202", " "),
    "unionpay": lambda r: card(r, "62", ""),
    "ssn": lambda r: f"{r.randint(101, 665)}-{r.randint(11, 99)}-{r.randint(1001, 9999)}",
    "snils": snils,
    "passport_ru": lambda r: f"45{r.randint(10, 22)} {r.randint(100001, 999999)}",
    "resident_id": resident_id,
}


def fill(template: str, seed: str) -> tuple[str, tuple[str, ...]]:
    """Replace each `<<kind>>` with a secret, the same on every run. Return the text and its secrets."""
    random = Random(seed)  # noqa: S311 - these protect nothing, and must repeat
    secrets: list[str] = []

    def make(slot: re.Match[str]) -> str:
        secrets.append(MAKERS[slot[1]](random))
        return secrets[-1]

    return SLOT.sub(make, template), tuple(secrets)
