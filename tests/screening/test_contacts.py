"""In these tables ⟦…⟧ marks a contact value."""

import re

import pytest

from guard.screening.redaction import find_contacts

MARKED = re.compile("⟦(.*?)⟧")

CASES = {
    "email": [
        "Write to ⟦ivan@audit.example⟧.",
        "<⟦o'brien+tax@mail.co.uk⟧>, '⟦b@c.example⟧'",
        "请发到⟦ivan@audit.example⟧谢谢",
        "发到⟦ivan@audit.example⟧.谢谢",
        "пишите на ⟦иван@почта.рф⟧",
        "邮箱：⟦张三@例子.中国⟧。",
        "⟦ivan\u200b＠audit.example⟧",
        "⟦ivan [at] audit [dot] example⟧",
        "https://app.example/?to=⟦ivan%40audit.example⟧",
        "mailto:⟦ivan@audit.example⟧",
        r"first\n⟦ivan@audit.example⟧",
        "⟦13812345678@mail.example⟧",
    ],
    "phone": [
        "⟦+1 (415) 555-2671⟧ or ⟦415.555.2672⟧",
        "⟦(555) 123-4567⟧",
        "⟦415-555-2671⟧x12",
        "⟦+44 (0)20 7946 0958⟧",
        "⟦+7 916 123-45-67⟧ 10 раз",
        "⟦+7 916 123-45-67⟧ ⟦8 (495) 123-45-67⟧",
        "это ⟦89161234567⟧",
        "тел. ⟦123-45-67⟧",
        "找⟦13812345678⟧就行",
        "⟦138 1234 5678⟧，⟦010-62345678⟧",
        "Phone: ⟦0487 98 11 92⟧",
        "call me at ⟦4155552671⟧",
        "2024-03-01 ⟦415-555-2671⟧",
        "(⟦415-555-2671⟧)",
        "(⟦+1 415-555-2671⟧)",
    ],
    "account": [
        "Pay ⟦DE89 3704 0044 0532 0130 00⟧ by Friday",
        "⟦BE68 5390 0754 7034⟧ THEN call",
        "汇到⟦GB82WEST12345698765432⟧谢谢",
        "⟦gb82west12345698765432⟧",
        "IBAN ⟦DE00 1234 5678 9012⟧",
        "р/с ⟦40702810400000012345⟧ в банке",
        "⟦40817 810 0 9991 0004312⟧",
        "account number ⟦12345678⟧, routing ⟦021000021⟧",
        "Wire it to account ⟦123-456-789⟧",
        "на счёт ⟦1234567890⟧",
        "收款账号：⟦1234 5678 9012 3456 789⟧",
        "⟦0x" + "52908400098527886E0F7030069857D2E4169EE7⟧",
        "⟦1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa⟧",
        "⟦bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4⟧",
    ],
    "internal_address": [
        "ssh to ⟦10.0.3.17⟧, then ⟦192.168.1.1⟧:8080.",
        "服务器⟦172.16.0.9⟧上",
        "https://⟦wiki.acme.corp⟧/page",
        "⟦db-1.prod.internal⟧ and ⟦printer.local⟧.",
        "⟦api.default.svc.cluster.local⟧",
        "⟦fd12:3456:789a::1⟧",
        "postgres://app@⟦db.internal⟧/app",
    ],
}


@pytest.mark.parametrize(("kind", "marked"), [(kind, text) for kind in CASES for text in CASES[kind]])
def test_a_contact_is_found_with_its_span(kind, marked):
    text = MARKED.sub(r"\1", marked)
    found = find_contacts(text)
    assert [(c.kind, c.text) for c in found] == [(kind, value) for value in MARKED.findall(marked)]
    assert all(text[c.start : c.end] == c.text for c in found)


@pytest.mark.parametrize(
    ("normalised", "spellings"),
    [
        ("ivan@audit.example", ["Ivan@Audit.Example", "ivan(at)audit.example", "ｉvan@audit.example"]),
        ("ivan@почта.рф", ["ivan@ПОЧТА.рф", "ivan@xn--80a1acny.xn--p1ai"]),
        ("ivan@xn--bank-.example", ["ivan@xn--bank-.example"]),
        ("+79161234567", ["+7 916 123-45-67", "8 (916) 123-45-67", "89161234567", "тел 9161234567"]),
        ("+14155552671", ["+14155552671", "(415) 555-2671", "1-415-555-2671", "phone 4155552671"]),
        ("+8613812345678", ["+86 138 1234 5678", "13812345678", "电话008613812345678"]),
        ("+442079460958", ["+44 (0)20 7946 0958", "+442079460958"]),
        ("DE89370400440532013000", ["de89 3704 0044 0532 0130 00", "DE89370400440532013000"]),
        ("db.internal", ["DB.Internal"]),
    ],
)
def test_spellings_of_one_value_are_equal(normalised, spellings):
    assert [contact.normalised for text in spellings for contact in find_contacts(text)] == [
        normalised
    ] * len(spellings)


@pytest.mark.parametrize(
    ("label", "text", "kind"),
    [
        ("phoneNumber", "4155552671", "phone"),
        ("to_account", "12345678", "account"),
        ("电话", "62345678", "phone"),
    ],
)
def test_a_label_says_what_bare_digits_are(label, text, kind):
    assert find_contacts(text) == []
    assert [contact.kind for contact in find_contacts(text, label)] == [kind]


@pytest.mark.parametrize(
    "text",
    [
        "postgres://app:[redacted:password]@db.example/app",
        "[email:0123456789abcdef0123] [phone:13812345678abcdef012] [account:40702810400000012345]",
        "git@code.example:team/repo.git",
        "logo@2x.png, react@18.2.0, @ivan",
        "2024-03-01 12:30:45, 01.03.2024, 2024-03-01T12:30:45+03:00",
        "Call me on 2024-03-01",
        "1735084800 1735084800123",
        "Order 4111111111111112, order 415-555-2671",
        "订单号13812345678",
        "ISBN 978-0-306-40615-7",
        "Revenue rose by +1 250 000 to 12 500 000",
        "The account was opened 2019-03-01",
        "The account balance is 1234567",
        "cell 41cfa0572737",
        "на счёт 1 500 000 рублей",
        "8.8.8.8, 172.32.0.1, 10.0.0.256, version 1.10.0.0.1",
        "threading.local(), .env.local, settings.local.json, www.corp.example.com",
        "550e8400-e29b-41d4-a716-446655440000",
        "37.7749295, -122.4194155",
    ],
)
def test_look_alikes_are_not_contacts(text):
    assert find_contacts(text) == []
