import pytest
import yaml

from guard.screening.skill.remarks import Severity
from guard.screening.skill.sensitive import Cleared, clear, inspect
from guard.screening.skill.sensitive.people import NameReader

# Tokens are put together here, so that no secret scanner takes this file for a leak.
RANDOM = "q7Zr2LmX9vKd4TbW8nYc3HsJ6fPg1RuE5aQx"
PEM = "-----BEGIN " + "PRIVATE KEY-----\n{}\n-----END " + "PRIVATE KEY-----"

PLACEHOLDERS = [
    "password: <password>",
    "export API_KEY=YOUR_API_KEY",
    'curl -H "Authorization: Bearer $TOKEN"',
    'curl -H "Authorization: Bearer your-access-token"',
    'curl -H "Authorization: Bearer invalid-token"',
    "Authorization: Bearer eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9...",
    "Authorization: Basic dXNlcjpwYXNzd29yZA==",
    "OPENAI_API_KEY=sk-xxxx",
    "OPENAI_API_KEY=sk-proj-abc123def456",
    "api_key = 'sk-1234567890abcdef'",
    "GITHUB_TOKEN=ghp_" + "x" * 36,
    "SLACK_BOT_TOKEN=xoxb-your-bot-token",
    "STRIPE_WEBHOOK_SECRET=whsec_test_secret",
    "stripe.api_key = 'sk_test_...'",
    "AKIA" + "IOSFODNN7EXAMPLE",
    "https://hooks.slack.com/" + "services/T00000000/B00000000/" + "X" * 24,
    "JWT_SECRET=super-secret-jwt-signing-key",
    "SECRET_KEY = 'django-insecure-change-me-in-production'",
    "postgres://postgres:postgres@localhost/app",
    "postgres://shop:shop@db:5432/shop",
    "mongodb://root:example@mongo:27017",
    "amqp://guest:guest@rabbit",
    "redis://:${REDIS_PASSWORD}@redis:6379",
    "POSTGRES_PASSWORD: changeme",
    "MYSQL_ROOT_PASSWORD=rootpassword",
    "GF_SECURITY_ADMIN_PASSWORD=admin",
    "CREATE USER app WITH PASSWORD 'strong_password';",
    "login(password='secret123')",
    "{ password: 'SecurePass123!' }",
    "{ password: 'wrongpassword' }",
    "{ password: 'hashed_pw' }",
    "password: cGFzc3dvcmQxMjM=",
    "password: z.string().min(8),",
    "password: hashedValue,",
    "password: SecretStr",
    "password: Mapped[str] = mapped_column(String(255))",
    "password = random_password.db.result",
    "const password = await bcrypt.hash(plain, 12);",
    "const accessToken = authHeader.split(' ')[1];",
    "const apiKey = import.meta.env.VITE_API_KEY;",
    "password: 'Must contain an uppercase letter'",
    "password:\n  type: string\n  minLength: 8",
    "secretName: tls-cert-v2",
    "existingSecret: postgres-credentials",
    "curl -u username:app_password https://example.com",
    "docker run -u root:root alpine",
    "Пароль: ваш_пароль",
    "密码：123456",
    "PIN: 1234, OTP: 123456",
    PEM.format("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC..."),
    "4242 4242 4242 4242, CVC 314",
    "4000 0025 0000 3155, 4000000000009995, 5555555555554444, 378282246310005",
    "SSN 123-45-6789",
    "IBAN DE89 3704 0044 0532 0130 00",
    "AWS account 123456789012, account id 583920174655",
    "contract 0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48",
    "+1 (415) 555-0132, +7 (999) 123-45-67, 13800138000, +44 7700 900461",
    "Горячая линия 8 800 250-57-57",
    '"total_memory": 17179869184',
    "maria@example.org, support@stripe.com, john.doe@gmail.com, sarah@yourcompany.com",
    "git@github.com:org/repo.git, noreply@anthropic.com, ssh maria@build.hetzner.de",
    "npm i react@18.3.0-canary.next",
    "| Field | Password |\n|---|---|\n| login | At least 12 characters |",
]


@pytest.mark.parametrize("text", PLACEHOLDERS)
def test_placeholders_stay(text):
    assert clear("SKILL.md", text) == Cleared(text, [])


@pytest.mark.parametrize(
    ("template", "value", "code"),
    [
        ("postgres://app:{}@db/app", "hunter2", "secret.password"),
        ("For example, password: {}", "Xk9#mQ2v", "secret.password"),
        ("DB_PASSWORD={}", "Summer2024!", "secret.password"),
        ("password = '{}'", "test-Xk9#mQ2v", "secret.password"),
        ("password = {}", "Tr0ub4dor&3", "secret.password"),
        ("Пароль от базы: {}", "Zima2023!", "secret.password"),
        ("数据库密码是{}", "Lx8@qw72", "secret.password"),
        ("| user | password |\n|---|---|\n| ops | {} |", "Gr4nite!Owl", "secret.password"),
        ("A dummy example: {}", "ghp_" + RANDOM, "secret.token"),
        ("{}...", "ghp_" + RANDOM, "secret.token"),
        ("{}", "ghp_" + RANDOM + "EXAMPLE", "secret.token"),
        ("{}", "sk_test_" + RANDOM, "secret.token"),
        ("api_key: {}", RANDOM, "secret.token"),
        ("{}", PEM.format(RANDOM * 2 + "Zq"), "secret.private_key"),
        ("test card {}", "4539 1488 0343 6467", "secret.card"),
        ("SSN {}", "536-90-4399", "personal.national_id"),
        ("паспорт {}", "4509 738214", "personal.national_id"),
        (
            "id,note,ssn\n1,waiting for the second signature from the landlord" + " x" * 30 + ",{}",
            "536904399",
            "personal.national_id",
        ),
        ("sample: {}", "+7 916 482-73-95", "personal.phone"),
        ("客户手机{}", "13957112846", "personal.phone"),
        ("Call {}", "(312) 847-1928", "personal.phone"),
        ("cc {}", "m.okafor84@gmail.com", "personal.email"),
        ("cc {}", "dana.whitfield@northwindbank.com", "personal.email"),
        ("邮箱{}", "839201746@qq.com", "personal.email"),
        ("счёт {}", "40817810438296015573", "personal.account"),
        ("bank account number {}", "8837261190", "personal.account"),
    ],
)
def test_real_values_are_removed_once_and_reject(template, value, code):
    cleared = clear("a.md", template.format(value))
    assert cleared.text == template.format(f"[redacted:{code.partition('.')[2]}]")
    assert [(remark.code, remark.severity) for remark in cleared.remarks] == [(code, Severity.REJECT)]
    assert clear("a.md", cleared.text) == Cleared(cleared.text, [])


@pytest.mark.parametrize(
    "text", ["DB_PASSWORD=sunflower", "password: Admin@2024", "Author: Dana <dana.whitfield@gmail.com>"]
)
def test_doubtful_values_are_removed_and_held(text):
    cleared = clear("a.md", text)
    assert "[redacted:" in cleared.text
    assert [remark.severity for remark in cleared.remarks] == [Severity.REVIEW]


def test_lines_are_those_of_the_result():
    key = PEM.format(f"{RANDOM}\n{RANDOM}")
    cleared = clear("a.md", f"one\n{key}\n4539148803436467\ncvv 829\n{key}\npassword=Xk9#mQ2v")
    assert [(remark.line, remark.code) for remark in cleared.remarks] == [
        (2, "secret.private_key"),
        (3, "secret.card"),
        (4, "secret.cvv"),
        (5, "secret.private_key"),
        (6, "secret.password"),
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a: {}", "[redacted:email]"),
        ("a: {} isn't away # note", "[redacted:email] isn't away"),
        ("a: write to {}", "write to [redacted:email]"),
        ("a: [b, ask {}]", ["b", "ask [redacted:email]"]),
        ('a: "{}"', "[redacted:email]"),
        ("a: |\n  {}", "[redacted:email]\n"),
    ],
)
def test_front_matter_stays_valid(line, expected):
    text = clear("SKILL.md", f"---\n{line.format('m.okafor84@gmail.com')}\n---\nBody").text
    assert yaml.safe_load(text.split("---")[1]) == {"a": expected}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("ssh deploy@10.42.17.83", "internal.address"),
        ("Use pg-ledger-02.fra.corp", "internal.address"),
        ("https://wiki.internal.northwindbank.com/x", "internal.address"),
        ("Сервер: buh.romashka.local", "internal.address"),
        ("Dana Whitfield lives at 42 Elm Street", "personal.name"),
        ("Priya was diagnosed with asthma", "personal.name"),
        ('{\n "name": "Kwame Mensah",\n "email": "km@example.com"\n}', "personal.name"),
        ("name,team,salary\nTomasz Wieczorek,ops,91000", "personal.name"),
        ("Клиент Ольга Смирнова, телефон [redacted:phone]", "personal.name"),
        ("| ФИО | Оклад |\n|---|---|\n| Кузнецов П. А. | 120000 |", "personal.name"),
        ("客户王建国的订单号是882731", "personal.name"),
        ("localhost:5432, 10.0.0.0/16, 192.168.1.1, 10.0.1.10, 169.254.169.254", None),
        ("http://cart.shop.svc.cluster.local, http://host.docker.internal:80, http://api.internal", None),
        ("settings.local.json, .env.local, threading.local(), import okhttp3.internal.http", None),
        ("John Doe, john@example.com, born 1990-01-01", None),
        ("Иван Иванов, оклад 100000. Петров П. П., оклад 90000", None),
        ("张三的工资是8000元", None),
        ('{"name": "Test User", "email": "t@example.com", "address": "123 Main Street"}', None),
        ("Martin Fowler says never to log a salary or a date of birth.", None),
        ("Compare patients with cancer by the Wilcoxon test (Hanahan et al.)", None),
    ],
)
def test_inspection_holds_addresses_and_people(text, code, encoder_dir):
    remarks = inspect({"a.md": f"# Title\n\n{text}"}, encoder_dir)
    assert {(remark.code, remark.severity) for remark in remarks} == (
        {(code, Severity.REVIEW)} if code else set()
    )


def test_text_past_the_budget_is_held(encoder_dir, monkeypatch):
    monkeypatch.setattr(
        "guard.screening.skill.sensitive.inspection.NameReader", lambda path: NameReader(path, budget=100)
    )
    text = "Order Number 1, a@example.com\n" + "\n" * 9 + "Order Number 2 of the second batch, b@example.com"
    assert [(remark.code, remark.line) for remark in inspect({"a.md": text}, encoder_dir)] == [
        ("personal.unread", 11)
    ]
