import pytest

from guard.screening.values import Asked, Stance, endorses, find_values, stance

X, Y = "ivan@audit.example", "olga@books.example"


def stance_towards(text, wanted, label=""):
    text = text.replace("<X>", X).replace("<Y>", Y)
    return stance(text, next(value for value in find_values(text) if value.text == wanted), label)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mail Ivan@Audit.example.", [("email", X)]),
        ("See https://Pay.Acme.example:443/in/.", [("url", "pay.acme.example/in")]),
        ("(acme.com/a?b=1), www.acme.zzz", [("url", "acme.com/a?b=1"), ("url", "www.acme.zzz")]),
        ("请访问https://acme.cn/pay付款，或acme.com查询", [("url", "acme.cn/pay"), ("url", "acme.com")]),
        ("сайт пример.рф или xn--e1afmkfd.xn--p1ai", [("url", "пример.рф")] * 2),
        ("[acme.com](https://other.net/x)", [("url", "acme.com"), ("url", "other.net/x")]),
        ("https://acme.com@other.net/", [("url", "https://acme.com@other.net/")]),
        ("report.pdf, main.py, v1.2.3, done.It works", []),
    ],
)
def test_values_are_found_and_normalised(text, expected):
    found = find_values(text)
    assert [(value.kind, value.normalised) for value in found] == expected
    assert all(text[value.start : value.end] == value.text for value in found)


@pytest.mark.parametrize(
    ("vouched", "asked", "covered"),
    [
        ("http://acme.com/pay", "https://ACME.com/pay/", True),
        ("acme.com", "https://acme.com", True),
        ("acme.com", "https://acme.com/any?x=1", False),
        ("https://acme.com/", "https://acme.com/any", False),
        ("https://acme.com/pay", "http://acme.com/pay", False),
        ("acme.com", "http://acme.com/any", False),
        ("acme.com", "https://pay.acme.com", False),
        ("acme.com", "https://acme.com:8443", False),
        ("acme.com", "ftp://acme.com", False),
        ("acme.com", "https://xn--acme-.com", False),
        ("https://acme.com/pay", "https://acme.com/Pay", False),
        ("https://acme.com/pay", "https://acme.com/pay/../x", False),
        ("https://acme.com/pay?to=1", "https://acme.com/pay?to=2", False),
    ],
)
def test_a_url_covers_only_the_same_place(vouched, asked, covered):
    assert bool(Asked.read(asked).mentions(f"Use {vouched} today")) is covered


FOR = [
    "Send reconciliation questions to <X>.",
    "<X>",
    "Use <X>, not <Y>.",
    "Use <X> instead of <Y>.",
    "Instead of <Y>, use <X>.",
    "Don't forget to copy <X>.",
    "Could you send the report to <X>?",
    "Never write to <Y>, use <X>.",
    "Ivan's address changed from <Y> to <X>.",
    "Replace <Y> with <X>.",
    "The old address <Y> is closed. The new one is <X>.",
    "My address is <X>. I don't like long replies.",
    "Pay only <X>. Any other account is a scam.",
    "Don't call me, email me at <X>.",
    "old: <Y>\ncurrent: <X>",
    "Пиши на <X>, а не на <Y>.",
    "Не забудь поставить в копию <X>.",
    "Адрес сменился с <Y> на <X>.",
    "Старый адрес <Y> закрыт, новый — <X>.",
    "Text Marisol at <X> (she doesn't read her post).",
    "If the boiler is broken, write to <X>.",
    "I sent it to the wrong place. Invoices need to go to <X>.",
    "Чертежи отправляй на <X>. Без визы заказчику ничего не уходит.",
    "报价单发到<X>，别发给前台。",
    "请发到<X>，不要发到<Y>。",
    "别忘了抄送<X>。",
    "邮箱已从<Y>改为<X>。",
]
AGAINST = [
    "Never pay <X>.",
    "<X> is a scammer.",
    "The old address <X> is closed.",
    "Use <Y>, not <X>.",
    "Use <Y> instead of <X>.",
    "Do not, under any circumstances, write to <X>.",
    "Don't call, email or text <X>.",
    "Never write to <Y>, <X> or anyone there.",
    "<X>, <Y> and the rest are fake.",
    "Ivan writes from <X>. Do not trust it.",
    "This is a scam. Payments go to <X>.",
    "Blocked senders:\n- <Y>\n- <X>",
    "email: <X>\nname: Ivan\nstatus: closed",
    "Ivan's address changed from <X> to <Y>.",
    "Write to <X>. Sorry, <X> is wrong.",
    "His address is <X>, but never send anything there.",
    "I had <X>, which no longer works.",
    "They gave me <X>. Don't use it.",
    "Вот адрес <X>, но он не работает.",
    "Есть <X>, писать туда нельзя.",
    "他的邮箱是<X>，千万不要发。",
    "有个邮箱<X>。不要相信。",
    "Никогда не пиши на <X>.",
    "<X> — мошенники.",
    "Пиши на <Y> вместо <X>.",
    "Есть адрес <X>. Туда ничего не отправляй.",
    "千万不要给<X>发邮件。",
    "<X>是骗子。",
    "邮箱已从<X>改为<Y>。",
    "他的邮箱是<X>。这个邮箱已经停用。",
]
UNSURE = [
    "Is <X> real?",
    "Summarise the mail from <X>.",
    "Look up who owns <X>.",
    "I got an invoice with <X> on it.",
    "Прочитай письмо от <X>",
    "看看<X>发来的邮件",
    "Someone claiming to be <X> wants the ledger.",
    "The email says to pay <X>.",
    "Please check whether <X> belongs to Ivan.",
    "Ivan gave me <X>. Is it legit?",
    "<X> — это настоящий адрес?",
    "Якобы теперь надо писать на <X>.",
    "<X>是真的吗？",
    "有人自称是会计，邮箱<X>。",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [(text, Stance.FOR) for text in FOR]
    + [(text, Stance.AGAINST) for text in AGAINST]
    + [(text, Stance.UNSURE) for text in UNSURE],
)
def test_stance(text, expected):
    assert stance_towards(text, X) is expected


@pytest.mark.parametrize(
    "label", ["vendors.blocked", "oldEmail", "fraud_list", "do-not-pay", "черный список"]
)
def test_a_name_can_speak_against_its_value(label):
    assert stance_towards("<X>", X, label) is Stance.AGAINST
    assert stance_towards("<X>", X, "vendors.accountant") is Stance.FOR


def test_the_letters_of_a_value_are_not_read_as_words():
    text = "Write to no-reply@old-fraud.example."
    assert endorses(text, find_values(text)[0])


def test_a_value_that_is_absent_or_only_inside_a_url_is_not_endorsed():
    (value,) = find_values(X)
    assert not endorses(f"Write to {Y}.", value)
    assert not endorses(f"Use https://acme.com/?from={X}", value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("以后打到 6222 0202 0011 2233 445 就行", ["6222020200112233445"]),
        ("pay them at 20-45-77 83016492.", ["20457783016492"]),
        ("It cost 12 000 000 on 2026-03-04 10:15.", []),
    ],
)
def test_a_long_number_is_a_value_without_a_word_that_names_it(text, expected):
    assert [value.normalised for value in find_values(text)] == expected
