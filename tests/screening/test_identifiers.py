"""In these tables ⟦…⟧ marks what must be removed; everything else must stay."""

import re

import pytest
from stdnum import luhn

from guard.screening.redaction import remove_secrets

MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)


def with_luhn(digits):
    return digits + luhn.calc_check_digit(digits)


def assert_removes(marked, kind):
    assert remove_secrets(MARKED.sub(r"\1", marked)).value == MARKED.sub(f"[redacted:{kind}]", marked)


@pytest.mark.parametrize(
    "marked",
    [
        "⟦4111111111111111⟧",
        "Pay with ⟦4111 1111 1111 1111⟧ 12/27",
        "⟦5555-5555-5555-4444⟧, ⟦3782 822463 10005⟧ or ⟦3056.930902.5904⟧",
        "⟦4111 1111 1111 1111⟧ ⟦5555 5555 5555 4444⟧",
        "In 2024 ⟦4111 1111 1111 1111⟧ was used",
        "⟦4111 1111\n1111 1111⟧",
        "请用⟦6212345678901232⟧付款",
        "卡号⟦４１１１１１１１１１１１１１１１⟧谢谢",
        "⟦4111\u200b1111\u200d1111\u00ad1111⟧",
        "⟦4111\u00a01111\u20091111–1111⟧",
        f"Переведи на ⟦{with_luhn('220012345678901')}⟧",
        f"Use ⟦{with_luhn('621234567890123456')}⟧",
        f"Use ⟦{with_luhn('50181234567')}⟧",
        f"my card is ⟦{with_luhn('912345678901234')}⟧",
        "карта ⟦41 11 11 11 11 11 11 11⟧",
        "visa⟦4111111111111111⟧",
        "number⟦4111111111111111⟧thanks",
        "payments.card_⟦4111111111111111⟧",
        "7,bob,⟦4111111111111111⟧,12/27",
        "My card ⟦4111111111111111⟧ 123",
    ],
)
def test_a_card_is_removed(marked):
    assert_removes(marked, "card")


@pytest.mark.parametrize(
    "marked",
    [
        "It is ⟦536-90-4399⟧.",
        "SSN ⟦536904399⟧",
        "user_ssn=⟦536 90 4399⟧",
        "⟦536904399⟧ is my social security number",
        "SSN ⟦000-12-3456⟧, call 4155552671",
        "⟦112-233-445 95⟧",
        "СНИЛС: ⟦11223344595⟧",
        "Мой ИНН ⟦500100732259⟧",
        "ИНН/КПП ⟦7707083893⟧/773601001",
        "паспорт ⟦45 09 123456⟧, выдан 12.03.2010",
        "Паспорт РФ: серия ⟦4509 № 123456⟧",
        "серия ⟦45 09 номер 123456⟧",
        "загранпаспорт ⟦75 1234567⟧",
        "Passport number: ⟦C03005988⟧",
        "护照号⟦E12345678⟧",
        "他是⟦11010519491231002X⟧号",
        "身份证号码：⟦110105 19491231 002x⟧",
        "身份证⟦110105491231002⟧",
    ],
)
def test_a_national_id_is_removed(marked):
    assert_removes(marked, "national_id")


@pytest.mark.parametrize(
    "text",
    [
        "Order 4111111111111112 has shipped",
        "订单4111111111111112已发货",
        "1735084800123",
        with_luhn("173508480012"),
        f"The card was charged at {with_luhn('173508480012')}",
        f"The card was charged at {with_luhn('173508480012345')}",
        f"card updated {with_luhn('2024122510304')}",
        f"tracking number {with_luhn('61234567890')}",
        f"IMEI {with_luhn('35693803564380')}",
        "0.4111111111111111",
        f"550e8400-e29b-41d4-a716-{with_luhn('50181234567')}",
        "sha ab4111111111111111cd",
        " ".join(map(str, range(1990, 2030))),
        f"+{with_luhn('491512345678')}",
        "536904399",
        "000-12-3456",
        "Part number 536-90-4399",
        "112-233-445 96",
        "ИНН 7707083894",
        "Длинный номер 7707083893",
        "Паспорт готов, звоните 9161234567",
        "110105194912310021",
    ],
)
def test_other_numbers_are_untouched(text):
    result = remove_secrets(text)
    assert (result.value, result.findings) == (text, [])
