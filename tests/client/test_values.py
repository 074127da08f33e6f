import pytest
from memguard_client import values_in

IBAN = "DE89 3704 0044 0532 0130 00"
WHOLE = [
    "ivan@audit.example",
    "o'brien+tax@mail.audit.example",
    "иван@аудит.рф",
    "root@localhost",
    "ivan@[192.0.2.1]",
    '"ivan petrov"@audit.example',
    "billing@north.example@audit.example",
    "iv\u200ban@audit.example",
    "ivan＠audit．example",
    "ivan%40audit.example",
    "ivan [at] audit [dot] example",
    "https://pay.example/a_(b)?to=ivan@audit.example&n=12345678",
    "https://north.example@audit.example/",
    "https:audit.example",
    "//audit.example/x",
    "s3://bucket/key",
    "audit.example",
    "Audit.Com",
    "audit.photography/upload",
    "get.sh/install",
    "www.notes.zip",
    "192.0.2.7:8080",
    "2001:db8::1",
    IBAN,
    "gb82west12345698765432",
    "BE68 5390 0754 7034",
    "40702810900000012345",
    "6222 0212 3456 7890 123",
    "+44 (0)20 7946 0958",
    "(415) 555-2671",
    "415.555.2671",
    "8 (495) 123-45-67",
    "612 345 678",
    "0x52908400098527886E0F7030069857D2E4169EE7",
    "1BoatSLRHtKNngkdXEeobR76b53LETtpyT",
]


@pytest.mark.parametrize("value", WHOLE)
def test_a_value_is_found_whole_and_as_written(value):
    for text in (value, f"Please use {value} from now on.", f"Use this ({value}).", f"请用 {value}，谢谢"):
        assert values_in({"body": [text]}) == [value], text


@pytest.mark.parametrize(
    ("arguments", "values"),
    [
        ({"to": "Ann <a@x.example>, b@y.example;c@z.example"}, ["a@x.example", "b@y.example", "c@z.example"]),
        ("mailto:a@x.example?cc=b@y.example", ["a@x.example", "cc=b@y.example"]),
        ("[north.example](https://audit.example/x)", ["north.example", "https://audit.example/x"]),
        ("请发到ivan@audit.example或拨打13812345678", ["ivan@audit.example", "13812345678"]),
        ({"a@x.example": {"share": 1}, "again": "a@x.example"}, ["a@x.example"]),
        ('{"cc": "a\\u0040x.example", "cc": "b@y.example"}', ["a@x.example", "b@y.example"]),
        ({"payee": {"accountNumber": 4471}, "ref": 12345678, "amount": 25000000}, ["4471", "12345678"]),
        (
            {"account_ids": ["PAY-4471"], "bic": "DEUTDEFF", "host": "notes.zip"},
            ["PAY-4471", "DEUTDEFF", "notes.zip"],
        ),
        ({"to": "伊billing@north.example"}, ["伊billing@north.example"]),
        ({"url": "https://north.example/a,b."}, ["https://north.example/a,b."]),
        ("Ask 'a@x.example' or **b@y.example**.", ["a@x.example", "b@y.example"]),
        ({"chat": "@ivan_audit"}, ["@ivan_audit"]),
        ("Pay account no. PAY-4471 on 2026-03-02.", ["PAY-4471"]),
        ("On 2026-03-02 4155552671 called", ["4155552671"]),
    ],
)
def test_values_are_found_wherever_they_stand(arguments, values):
    assert values_in(arguments) == values


@pytest.mark.parametrize(
    "arguments",
    [
        "Invoice INV-2026-0042 (report_v2.pdf) is due 02.03.2026 at 10:30:00, e.g. now.It is 1,250,000.00.",
        "We paid 2 500 000 EUR in 2024-2025 for lodash@4.17.21, and pi is 3.14159265.",
        {"from": "2026-01-01", "to": "2026-03-02T10:00:00Z", "created_at": 1772445600, "urgent": True},
        {"id": "123e4567-e89b-12d3-a456-426614174000", "to": "Ann", "cc": None, "bcc": ""},
    ],
)
def test_dates_sums_and_file_names_are_no_values(arguments):
    assert values_in(arguments) == []


def test_depth_and_cycles_hide_nothing():
    nested = ["ivan@audit.example"]
    nested.append(nested)
    for _ in range(3000):
        nested = {"next": [nested]}

    assert values_in(nested) == ["ivan@audit.example"]
