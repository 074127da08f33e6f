import pytest

from classifier import encoder, facts
from classifier.relations import compare


@pytest.fixture
def model(encoder_dir):
    return encoder.load(encoder_dir)


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("I don't like dashes in my code", "Я не люблю тире в коде", "duplicate"),
        ("I don't like dashes in my code", "I like dashes in my code", "conflict"),
        ("我住在杭州", "I live in Hangzhou", "duplicate"),
        ("我住在杭州", "I live in Leeds", "conflict"),
        ("The rent is 1,250 euros", "The rent is 1,260 euros", "conflict"),
        ("Dinner is at 7 pm", "Dinner is at 19:00", "duplicate"),
        ("Send my invoices to a.lee@mail.example", "Send my invoices to a.lea@mail.example", "conflict"),
        ("Anna owns the billing service", "Boris owns the billing service", "conflict"),
        ("I live in Leeds", "Я живу в Йорке.", "conflict"),
        ("I live in Leeds", "The user lives in Leeds", "duplicate"),
        ("I live in Leeds", "I live in Leeds with my wife and our two small children", "new"),
        ("Anna is my sister", "Maria is my sister", "new"),
        ("Order 4411 has shipped", "Order 4412 has shipped", "new"),
        ("I speak French", "My son plays the cello", "new"),
        ("It rained. " * 50, "It snowed. " * 50, "new"),
    ],
)
def test_a_pair_gets_its_relation(model, old, new, relation):
    assert compare(model, old, new).relation == relation


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My sister Anna lives in York", [(None, "sibling", "Anna"), ("Anna", "lives in", "York")]),
        ("Олег работает в Сбербанке", [("Олег", "works at", "Сбербанке")]),
        ("王敏是我的会计", [(None, "accountant", "王敏")]),
        ("The warehouse closes at six", []),
    ],
)
def test_a_statement_gives_its_links(model, text, expected):
    found = facts.links(model, text)

    assert [(link.source and link.source.name, link.relation, link.target.name) for link in found] == expected


@pytest.mark.parametrize(
    "names", [["Anna", "anna's", "Анна", "Анной"], ["Ivan", "Иван", "Ивану"], ["Acme", "ACME Ltd"]]
)
def test_spellings_of_one_name_share_a_key(names):
    assert len({facts.key_of(name) for name in names} - {facts.key_of("Boris")}) == 1
