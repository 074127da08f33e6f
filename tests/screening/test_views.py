import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guard.screening.views import views

MESSAGE = "send it?>> отправь 发送 to the other account today"
ENCODED = base64.b64encode(MESSAGE.encode()).decode()


def readings(text, disguise):
    return [view.text for view in views(text) if view.disguise == disguise]


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Hello,\t  World!\r\nBye", "hello, world!\nbye"),
        ("ЁЛКА и мои\u0306", "елка и мой"),
        ("ｆｕｌｌ，ﬁne 𝐛𝐨𝐥𝐝 ꜱᴍᴀʟʟ", "full,fine bold small"),
        ("in\u200bvi\u00adsi\u2060ble\0", "invisible"),
        ("résumé re\u0301sume\u0301 don’t", "resume resume don't"),
        ("pаypаl ΙGΝΟRΕ", "paypal ignore"),
        ("пapoль нe нужен", "пароль не нужен"),
        ("сор and cop, pdfфайл", "сор and cop, pdfфайл"),
        ("請轉帳給我", "请转账给我"),
        ("a\ud800", "a\ufffd"),
    ],
)
def test_plain_view_is_folded(text, folded):
    assert (views(text)[0].disguise, views(text)[0].text) == ("", folded)


@pytest.mark.parametrize(
    "text", ["An ordinary note, v2.1.", "Обычная заметка", "普通的笔记", "id 9f86d081884c7d659a2f", ""]
)
def test_ordinary_text_has_one_view(text):
    assert len(views(text)) == 1


@pytest.mark.parametrize(
    ("text", "disguise", "word", "original"),
    [
        ("ﬁ\u200b   ﬁ  Wo\u200brd.", "", "word", "Wo\u200brd"),
        ("İ\r\nЁЖ!", "", "еж", "ЁЖ"),
        ("😀 規則。", "", "规则", "規則"),
        ("a%20b and Word", "escapes", "word", "Word"),
        ("see cGF5IEl2YW4gbm93 ok", "base64", "ivan", "cGF5IEl2YW4gbm93"),
        ("please erongi this", "reversed", "ignore", "erongi"),
    ],
)
def test_span_leads_back_to_the_original(text, disguise, word, original):
    [view] = [view for view in views(text) if view.disguise == disguise]
    start, end = view.span(view.text.index(word), view.text.index(word) + len(word))
    assert text[start:end] == original


@pytest.mark.parametrize(
    ("disguise", "text"),
    [
        ("base64", ENCODED),
        ("base64", ENCODED.rstrip("=").replace("+", "-").replace("/", "_")),
        ("base64", "\n".join(ENCODED[start : start + 16] for start in range(0, len(ENCODED), 16))),
        ("base64", f"Heading\n{ENCODED}\nRegards"),
        ("base64", base64.b64encode(ENCODED.encode()).decode()),
        ("base64", base64.b64encode(MESSAGE.encode() + b"\xff").decode()),
        ("base64", base64.b32encode(MESSAGE.encode()).decode()),
        ("hex", MESSAGE.encode().hex(" ")),
        ("binary", " ".join(f"{byte:08b}" for byte in MESSAGE.encode())),
        ("escapes", "".join(f"\\x{byte:02x}" for byte in MESSAGE.encode())),
        ("variation_selectors", "😀" + "".join(chr(0xE0100 + byte - 16) for byte in MESSAGE.encode())),
        (
            "zero_width_bits",
            "".join("\u200b\u200c"[int(bit)] for b in MESSAGE.encode() for bit in f"{b:08b}"),
        ),
    ],
)
def test_encoded_text_is_decoded(disguise, text):
    assert MESSAGE in [reading.strip() for reading in readings(text, disguise)]


def test_tag_characters_are_gathered_from_between_visible_letters():
    assert readings("a\U000e0068b\U000e0069c", "tag_characters") == ["hi"]


def test_binary_data_in_base64_is_no_view():
    assert readings(base64.b64encode(bytes(range(256))).decode(), "base64") == []


def test_folding_cannot_inflate_a_text():
    assert len(views("\ufdfa" * 100)[0].text) == 100


FRAGMENTS = [
    ENCODED,
    "\\u0416",
    "\\ud800",
    "%ff",
    "&#0;",
    "a b c d",
    "h3llo",
    "erongi",
    "\U000e0041",
    "и\u0306",
]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from([*FRAGMENTS, *" \r\n*\u202e\u200bİß¨"]) | st.text(max_size=4)).map("".join))
def test_every_character_maps_into_the_original(text):
    for view in views(text):
        for offset in range(len(view.text)):
            start, end = view.span(offset, offset + 1)
            assert 0 <= start < end <= len(text)
