"""One spelling for each contact value. A form returns None for a match that is no contact after all."""

from __future__ import annotations

from collections.abc import Callable
from ipaddress import IPv6Address

from guard.screening.sensitive.checksums import compact
from guard.screening.sensitive.patterns import compiled

_SPELT_AT = compiled("(?i)<<spelt_at>>|%40")
_SPELT_DOT = compiled("(?i)<<spelt_dot>>")
_FILE_NAME = compiled(r"(?i).*\.<<file_extension>>")


def _email(value: str) -> str | None:
    if "@" not in value or " " in value or "]" in value or ")" in value:
        value = _SPELT_DOT.sub(b".", _SPELT_AT.sub(b"@", value.encode())).decode()
    local, _, domain = value.lower().rpartition("@")
    if _FILE_NAME.fullmatch(domain.encode()):  # "logo@2x.png"
        return None
    return f"{local}@{_host(domain)}"


def _host(value: str) -> str:
    return ".".join(map(_unicode_label, value.lower().split(".")))


def _unicode_label(label: str) -> str:
    if not label.startswith("xn--") or len(label) > 63:
        return label
    try:
        decoded = label[4:].encode().decode("punycode")
    except UnicodeError:
        return label
    # "xn--bank-" decodes to "bank", and must not pass for it.
    return decoded if decoded.isprintable() and not decoded.isascii() else label


def _ipv4(value: str) -> str | None:
    octets = [int(octet) for octet in value.split(".")]
    return ".".join(map(str, octets)) if max(octets) < 256 else None


def _ipv6(value: str) -> str | None:
    try:
        return str(IPv6Address(value))
    except ValueError:
        return None


FORMS: dict[str, Callable[[str], str | None]] = {
    "compact": compact,
    "email": _email,
    "exact": str,
    "host": _host,
    "ipv4": _ipv4,
    "ipv6": _ipv6,
    "lower": str.lower,
}
