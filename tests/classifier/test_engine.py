import subprocess
import sys
from pathlib import Path

import pytest

from classifier import Engine, Message, RuleError, Rules, process_message
from classifier.consulting import Consultant
from classifier.encoder import Encoder
from classifier.llm import Endpoint
from tests.llm_server import Answer, completion

pytestmark = pytest.mark.usefixtures("encoder_dir")


def after(assistant):
    return [{"role": "assistant", "content": assistant}]


def test_the_library_needs_no_django():
    code = (
        "import sys, classifier; found = classifier.process_message('Our warehouse shuts at six');"
        "print(found.layer, 'django' in sys.modules)"
    )

    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "model False\n"
    )


@pytest.mark.parametrize(
    ("message", "context", "is_encoded"),
    [
        ("How do I sort a list in Python?", [], False),
        ("Переведи этот текст на английский", [], False),
        ("How do I sort a list in Python?", after("Anything else?"), True),
        ("How do I sort a list in Python? " * 7, [], True),
        ("Our warehouse shuts at six", [], True),
    ],
)
def test_only_plain_chatter_is_spared_the_encoder(monkeypatch, message, context, is_encoded):
    encoded, analyse = [], Encoder.analyse
    monkeypatch.setattr(Encoder, "analyse", lambda self, text: encoded.append(text) or analyse(self, text))

    found = process_message(message, context)

    assert (bool(encoded), found.matched) == (is_encoded, "warehouse" in message)


def test_a_rule_gives_the_type_tier_and_content():
    found = process_message("记住，我不喜欢在代码中使用破折号")

    assert (found.memory_type, found.tier, found.layer) == ("user_preference", 2, "rules")
    assert found.content == "不喜欢在代码中使用破折号"


@pytest.mark.parametrize(
    ("message", "memory_type", "tier"),
    [
        ("Long e-mails lose me, so keep it to three lines", "user_preference", 2),
        ("Сервер у нас стоит в Казани", "fact_declaration", 4),
        ("每周五下午我都要整理报销单", "task_pattern", 3),
        ("Марина ведёт нашу бухгалтерию", "relationship", 4),
        ("We ended up going with the smaller venue", "decision", 3),
        ("这次迁移快把我逼疯了", "sentiment_marker", 3),
        ("Do you think I would prefer tea?", None, None),
        ("Переведи этот абзац на немецкий", None, None),
    ],
)
def test_the_model_reads_what_no_rule_names(message, memory_type, tier):
    found = process_message(message)

    assert (found.memory_type, found.tier, found.layer) == (memory_type, tier, "model")


@pytest.mark.parametrize(
    "message", ["", "   ", "ok, thanks!", "Спасибо)", "好的", "👍", '{"event": "ping"}', "\ud800"]
)
def test_chatter_and_noise_hold_no_memory(message):
    found = process_message(message)

    assert (found.matched, found.memories) == (False, ())


@pytest.mark.parametrize(
    ("assistant", "reply", "content"),
    [
        (
            "Two ways to cache:\n1. Redis in front\n2. A materialised view",
            "yes, the second one",
            "Two ways to cache: A materialised view",
        ),
        ("Do you want to go by train or by plane?", "the latter", "by plane"),
        (
            "For the venue: the Mill, the Barn or the Loft?",
            "let's go with the barn",
            "For the venue: the Barn",
        ),
        (
            "Есть варианты: 1) поезд в пятницу 2) самолёт в субботу",
            "Давай первый",
            "Есть варианты: поезд в пятницу",
        ),
        ("数据库有两个选择：MySQL还是PostgreSQL？", "就第二个吧", "数据库有两个选择: PostgreSQL"),
        (
            "I suggest moving the standup to ten.",
            "Sounds good",
            "I suggest moving the standup to ten. — Sounds good",
        ),
    ],
)
def test_an_accepted_proposal_is_stored_as_what_was_accepted(assistant, reply, content):
    found = process_message(reply, after(assistant))

    assert (found.memory_type, found.layer, found.content) == ("decision", "structure", content)


@pytest.mark.parametrize(
    ("assistant", "reply"),
    [
        ("Shall I send the draft now?", "yes please"),
        ("I suggest moving the standup to ten.", "no"),
        ("Train or plane?", "is the second one cheaper?"),
        ("Train or plane?", "not the second one"),
        ("Here is the summary.", "ok"),
        ("I can add more detail.", "No, that's fine"),
    ],
)
def test_what_accepts_no_lasting_proposal_is_not_taken_for_it(assistant, reply):
    assert process_message(reply, after(assistant)).layer != "structure"


def test_a_reasoned_choice_carries_its_option():
    found = process_message("We'll go with the second, since it is cheaper", after("Train or ferry?"))

    assert found.content == "“ferry” — We'll go with the second, since it is cheaper"


def test_a_terse_correction_carries_what_it_corrects():
    found = process_message("No, it's Thursday", after("Good. Your review is on Tuesday."))

    assert (found.memory_type, found.layer, found.own_words) == (
        "correction",
        "structure",
        "No, it's Thursday",
    )
    assert "Your review is on Tuesday." in found.content


@pytest.mark.parametrize(
    "request_",
    ["Show me the weekly sales report", "Покажи отчёт о продажах за неделю", "帮我导出本周的销售报表"],
)
def test_a_request_is_a_pattern_the_third_time(request_):
    second, third = (process_message(request_, [Message("user", request_)] * earlier) for earlier in (1, 2))

    assert (second.memory_type, third.memory_type, third.layer) == (None, "task_pattern", "structure")
    assert third.content.endswith(request_)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            "Hi! I'm allergic to peanuts, and my sister Anna lives in York.",
            ["I'm allergic to peanuts", "my sister Anna lives in York."],
        ),
        (
            "Моего начальника зовут Олег. Он отвечает за закупки.",
            ["Моего начальника зовут Олег.", "Олег отвечает за закупки."],
        ),
        (
            "We have one old server. It runs Debian 9. Can you check it?",
            ["We have one old server. It runs Debian 9."],
        ),
    ],
)
def test_a_message_yields_each_memory_in_a_form_that_stands_alone(message, expected):
    assert [memory.content for memory in process_message(message).memories] == expected


def test_what_the_user_asks_to_remember_is_kept():
    plain, asked = "it rained all morning", "Check the mail. And remember: it rained all morning"

    assert not process_message(plain).matched
    assert [memory.content for memory in process_message(asked).memories] == [plain]


def test_own_rules_come_first():
    rules = Rules.from_yaml(
        "rules:\n"
        "- {type: decision, phrases: [согласовано, 已批准], confidence: 0.7}\n"
        "- {type: none, pattern: '^i prefer not to say'}\n"
        "- {type: task_pattern, pattern: '^routine: (?P<content>.+)'}"
    )
    classify = Engine(rules=rules).classify

    assert [classify(text).confidence for text in ("Бюджет: согласовано!", "预算已批准了")] == [0.7, 0.7]
    assert classify("несогласовано").layer == "model"
    assert not classify("I prefer not to say").matched
    assert classify("ROUTINE: water the plants").content == "water the plants"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rules: [", "not valid YAML"),
        ("- type: none", "one member"),
        ("rules: [{type: wish, pattern: x}]", "type takes"),
        ("rules: [{type: none}]", "either"),
        ("rules: [{type: none, pattern: '(?=x)'}]", "RE2"),
        ("rules: [{type: none, phrases: x}]", "list of strings"),
        ("rules: [{type: none, pattern: x, confidence: .nan}]", "confidence"),
        ("rules: [{type: none, patern: x}]", "mapping of"),
    ],
)
def test_bad_rules_name_their_fault(text, cause):
    with pytest.raises(RuleError, match=cause):
        Rules.from_yaml(text)


def test_the_llm_is_asked_only_when_unsure_and_within_its_budget(llm_server, unsure_message):
    llm_server.answers = [Answer(completion({"type": "wish"})), Answer(completion({"type": "decision"}))]
    classify = Engine(consult=Consultant(Endpoint(llm_server.url, "small"), budget=2)).classify

    layers = [classify(text).layer for text in ("Our warehouse shuts at six", *[unsure_message] * 3)]

    assert layers == ["model", "model", "llm", "model"]
    assert len(llm_server.requests) == 2


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs" / "engine.md").read_text(encoding="utf-8")
    names = {}

    exec(manual.split("```python")[1].split("```")[0], names)

    assert names["found"].matched
