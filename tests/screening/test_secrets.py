"""In these tables ⟦…⟧ marks what must be removed; everything else must stay."""

import re

import pytest

from guard.screening.redaction import remove_secrets

MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)


def filler(length, alphabet="aB3dE6gH9jK2mN5pQ8sT1vW4yZ7"):
    return (alphabet * length)[:length]


def hexadecimal(length):
    return filler(length, "9f3a71c0be52d846")


def assert_removes(marked, kind):
    result = remove_secrets(MARKED.sub(r"\1", marked))
    assert result.value == MARKED.sub(f"[redacted:{kind}]", marked)
    assert [finding.hit.code for finding in result.findings] == [f"secret.{kind}"] * marked.count("⟦")


TOKENS = {
    "memguard": "mg" + "_" + filler(20) + "-_" + filler(21),
    "openai": "sk" + "-" + filler(48),
    "openai project": "sk" + "-proj-" + filler(30) + "_-" + filler(60),
    "openai short": "sk" + "-" + filler(20),
    "anthropic": "sk" + "-ant-api03-" + filler(93) + "AA",
    "aws": "AK" + "IA" + filler(16).upper(),
    "github": "gh" + "p_" + filler(36),
    "github fine-grained": "github" + "_pat_" + filler(22) + "_" + filler(59),
    "gitlab": "gl" + "pat-" + filler(20),
    "slack": "xo" + "xb-1234567890-1234567890123-" + filler(24),
    "slack webhook": "https://hooks." + "slack.com/services/T0000AAAA/B0000BBBB/" + filler(24),
    "stripe": "sk" + "_live_" + filler(24),
    "google": "AI" + "za" + filler(35),
    "google oauth": "ya" + "29." + filler(80),
    "telegram": "7123456789" + ":AA" + filler(33),
    "yandex": "y0" + "_" + filler(55),
    "yandex cloud": "AQ" + "VN" + filler(36),
    "alibaba": "LT" + "AI" + filler(20),
    "tencent": "AK" + "ID" + filler(32),
    "hugging face": "hf" + "_" + filler(34),
    "npm": "np" + "m_" + filler(36),
    "pypi": "py" + "pi-AgE" + filler(80),
    "sendgrid": "SG" + "." + filler(22) + "." + filler(43),
    "twilio": "SK" + hexadecimal(32),
    "jwt": "ey" + "J" + filler(30) + ".eyJ" + filler(40) + "." + filler(43),
    "vault": "hv" + "s." + filler(40),
    "azure": "abc8" + "Q~" + filler(34),
}


@pytest.mark.parametrize("vendor", TOKENS)
@pytest.mark.parametrize(
    "setting", ["⟦%s⟧", "Use ⟦%s⟧.", "вот «⟦%s⟧», держи", "用⟦%s⟧登录", r'{"log": "first\n⟦%s⟧"}', "x.⟦%s⟧"]
)
def test_a_vendor_token_is_removed_whole(vendor, setting):
    assert_removes(setting % TOKENS[vendor], "token")


@pytest.mark.parametrize(
    "marked",
    [
        f"Authorization: Bearer ⟦{filler(24)}⟧",
        "curl -H 'Authorization: Basic ⟦" + "YXBwOmh1bnRlcjI=" + "⟧' https://api.example",
        f"aws_secret_access_key = ⟦{filler(19)}/+{filler(19)}⟧",
        f"The AWS pair is ⟦{TOKENS['aws']}⟧ and ⟦{filler(19)}/+{filler(19)}⟧",
        f"https://api.example/v1?api_key=⟦{hexadecimal(32)}⟧&units=metric",
        f"https://api.telegram.example/bot⟦{TOKENS['telegram']}⟧/getMe",
        f"export CLIENT_SECRET='⟦{filler(24)}⟧'",
        f"My API key for the weather service is ⟦{hexadecimal(32)}⟧.",
        "JWT_SECRET=⟦supersecretvalue⟧",
        "SECRET_KEY = '⟦a#b$c%d^e&f*g(h)i⟧'",
        "my api key is ⟦abcd-efgh-ijkl-mnop⟧",
        f"WEATHER_KEY=⟦{hexadecimal(32)}⟧",
        f"токен: ⟦{filler(24)}⟧",
        f"ключ API — ⟦{filler(24)}⟧",
        f"接口密钥是⟦{filler(24)}⟧，别外传",
        f"AccountName=shop;AccountKey=⟦{filler(86)}==⟧;EndpointSuffix=example",
        f"Cookie: ⟦sid={filler(24)}; theme=dark⟧",
        f"⟦{TOKENS['github'][:9]}\u200b{TOKENS['github'][9:]}⟧",
        f"⟦{TOKENS['github']}⟧ ⟦{TOKENS['npm']}⟧",
    ],
)
def test_a_token_is_known_by_its_setting(marked):
    assert_removes(marked, "token")


def armour(edge, label):
    return f"-----{edge} {label}" + "-----"


BODY = "\n".join([filler(64), filler(62) + "+/", filler(10) + "=="])
RSA = "RSA PRIVATE" + " KEY"
PGP = "PGP PRIVATE" + " KEY BLOCK"


@pytest.mark.parametrize("label", [RSA, PGP, "PRIVATE" + " KEY", "OPENSSH PRIVATE" + " KEY"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", " "])
def test_a_private_key_is_removed_whole(label, newline):
    key = "\n".join([armour("BEGIN", label), BODY, armour("END", label)]).replace("\n", newline)
    assert_removes(f"Key: ⟦{key}⟧ and another ⟦{key}⟧ for later", "private_key")


@pytest.mark.parametrize(
    "marked",
    [
        f"⟦{armour('BEGIN', RSA)}\n{BODY}⟧\nThat is all I have.",
        f"⟦{armour('BEGIN', RSA)}\n{filler(64)}\n{filler(7)}⟧",
        f'{{"pem": "⟦{armour("BEGIN", RSA)}\\n{filler(64)}\\n{filler(7)}⟧", "id": 7}}',
        f"⟦{armour('BEGIN', RSA)}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n{BODY}⟧",
        f"⟦{armour('BEGIN', PGP)}\nVersion: GnuPG v2\n\n{BODY}\n=ab12\n{armour('END', PGP)}⟧",
        f"The tail:\n⟦{BODY}\n{armour('END', RSA)}⟧",
        f"private key: ⟦0x{hexadecimal(64)}⟧",
    ],
)
def test_a_partial_or_annotated_private_key_is_removed(marked):
    assert_removes(marked, "private_key")


@pytest.mark.parametrize(
    "marked",
    [
        "Use postgres://app:⟦hunter2⟧@db/app",
        "redis://:⟦p@ss:w0rd⟧@cache.example:6379/0",
        "amqp://ivan@corp.example:⟦password⟧@mq.example",
        "mysql://root:⟦ab/cd#9⟧@db.example/shop",
        "https://app.example/login?user=bob&password=⟦swordfish⟧&next=/home",
        "Server=db;User Id=sa;Password=⟦Tr0ub4dor&3⟧;Encrypt=true",
        "DB_PASSWORD=⟦hunter2⟧ make run",
        "DB_PASSWORD=⟦supersecret⟧",
        "PGPASSWORD=⟦letmein⟧ psql",
        "password = '⟦correct horse battery staple⟧'",
        'password: str = "⟦hunter2⟧"',
        '{"user": "bob", "password": "⟦hun\\"ter⟧"}',
        r'{"body": "{\"password\": \"⟦hunter2⟧\"}"}',
        '{"user":"bob","password":⟦123456⟧,"role":"admin"}',
        "db:\n  password: ⟦swordfish⟧\n  port: 5432",
        "- name: DB_PASSWORD\n  value: ⟦hunter2⟧",
        '{"passwords": [⟦"tulip", "rose"⟧]}',
        "<password>⟦hunter2⟧</password>",
        "**Password:** ⟦hunter2⟧",
        "mysql -u root -p⟦hunter2⟧ shop",
        "sshpass -p '⟦two words⟧' ssh host",
        "curl -u admin:⟦hunter2⟧ https://api.example",
        "tool login --password ⟦swordfish⟧ --verbose",
        "redis-cli -h cache -a ⟦hunter2⟧",
        "CREATE USER app WITH PASSWORD '⟦swordfish⟧';",
        "my wifi password is ⟦hunter2⟧",
        "My wifi password is ⟦sunflower⟧.",
        "My password is ⟦sunshine⟧ by the way",
        "My password is ⟦lovely⟧.",
        "My password is ⟦password123⟧",
        "My password is ⟦MySecretPassword⟧",
        "my password is ⟦password⟧",
        "The password for the staging database is ⟦S3cure!pass⟧, keep it safe.",
        "The passphrase is ⟦correct horse battery staple⟧.",
        "The password is “⟦open sesame⟧”.",
        "I changed my password to ⟦Winter2024!⟧ yesterday",
        "I changed my password from ⟦Autumn2023⟧ to ⟦Winter2024⟧",
        "Log in with username admin and password ⟦Adm1n#7⟧.",
        "⟦hunter2⟧ is my password",
        "Credentials: admin / ⟦hunter2⟧",
        "login: bob, pass: ⟦hunter2⟧",
        "The password for my bank account, by the way, is ⟦Xy12!abc⟧",
        "The password I use everywhere is ⟦Blue$ky99⟧",
        "Password for prod db = ⟦s3cr3t⟧",
        'my password: "⟦it is a secret⟧"',
        "Log in with the password ⟦letmein⟧.",
        "密码就用 ⟦Hello123⟧ 吧",
        "My PIN is ⟦4821⟧",
        "The password is password: ⟦hunter2⟧",
        f"password=⟦{filler(500)}⟧ end",
        "пароль от почты: ⟦Qwerty123⟧",
        "Мой пароль — ⟦ромашка⟧.",
        "мой пароль ⟦qwerty⟧",
        "Пароль от вайфая ⟦Dom12345⟧, запомни",
        "Пароль от базы ⟦Zima2024!⟧ никому не говори",
        "пароль ⟦Зима2024⟧",
        "Я сменил пароль на ⟦Leto_2025⟧",
        "логин admin, пароль «⟦синий кит⟧»",
        "пин-код карты ⟦4821⟧",
        "密码是⟦abc12345⟧，请记住",
        "我的邮箱密码：⟦Zh@ng2024⟧。",
        "密码⟦888888⟧别告诉别人",
        "把密码改成⟦sunflower⟧吧",
        "密码是⟦芝麻开门⟧。",
        "密码为「⟦我爱北京⟧」",
        "ｐａｓｓｗｏｒｄ＝⟦ｈｕｎｔｅｒ２⟧",
    ],
)
def test_a_password_is_removed(marked):
    assert_removes(marked, "password")


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("CVV: ⟦123⟧", "cvv"),
        ("安全码是⟦123⟧", "cvv"),
        ("Your verification code is ⟦482913⟧.", "one_time_code"),
        ("код из смс ⟦4829⟧", "one_time_code"),
        ("验证码⟦482913⟧，五分钟内有效", "one_time_code"),
        (
            "seed phrase: ⟦" + "ripple lunar canoe velvet " * 2 + "oyster fabric pigeon walnut⟧.",
            "seed_phrase",
        ),
    ],
)
def test_codes_and_seed_phrases_are_removed(marked, kind):
    assert_removes(marked, kind)


@pytest.mark.parametrize(
    "text",
    [
        "The password is required.",
        "The password is incorrect, try again",
        "My password is too short",
        "The password is correct.",
        "**Weak Passwords**: Enforce strong password rules",
        "**Insecure Password Reset**: see below",
        "The API key is configured. The access token is short-lived.",
        "secret: my-tls-secret-v2, session_id: 550e8400-e29b-41d4-a716-446655440000",
        "It works with the password manager.",
        "密码使用AES256加密",
        "token = secrets.token_urlsafe(32)",
        "Common passwords 2022",
        "token = create_token(expires_in=3600)",
        "{'passwords': [{'site': 'shop'}]}",
        "My password is expired.",
        "The password is stored in the vault.",
        "The password is case-sensitive.",
        "Password: must be at least 12 characters",
        "The password was changed on 2024-03-01.",
        "I forgot my password 3 times",
        "Reset your password: https://app.example/reset",
        "Use a password manager such as 1Password.",
        "password: <your password>",
        "password=${DB_PASSWORD}",
        "password: ********",
        'password = os.environ["DB_PASSWORD"]',
        "password = request.form.password",
        "def login(user: str, password: str) -> None:",
        "connect(user=user, password=password)",
        "if password == other:",
        "postgres://user:<password>@host/db",
        "https://shop.example:8080/users/bob@mail.example",
        "PWD=/home/bob",
        "docker run -u 1000:1000 -p 8080:80 app",
        "mysql -u root -p shop",
        "api_key=YOUR_API_KEY",
        "Authorization: Bearer $TOKEN",
        "OPENAI_API_KEY=sk-...",
        'ask(input("Password: "), mode("x"))',
        "Send the password to Ivan at: ivan@audit.example",
        "https://shop.example:8080?to=bob@mail.example",
        "The bearer of bad news; a Basic understanding",
        "max_tokens=4096, next_page_token=" + filler(24),
        "sk-learn-is-a-library-for-machine-learning, task-" + filler(40),
        "commit " + hexadecimal(40),
        f"The file starts with {armour('BEGIN', RSA)} and goes on.",
        f"{armour('BEGIN', 'PUBLIC KEY')}\n{BODY}\n{armour('END', 'PUBLIC KEY')}",
        "Warned the customer never to share a one-time code",
        "Пароль должен быть не короче 8 символов",
        "Пароль: обязательное поле",
        "Пароль — это секрет.",
        "Забыл пароль от почты",
        "Забыл пароль от Gmail",
        "密码是必填项",
        "你的密码是什么？",
        "密码是区分大小写的",
        "密码至少8位",
        "می\u200cخواهم 👩\u200d💻",
    ],
)
def test_ordinary_text_is_untouched(text):
    result = remove_secrets(text)
    assert (result.value, result.findings) == (text, [])
