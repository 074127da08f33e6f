"""Every code block of the README and the docs is run or parsed. docs/architecture.md gives the rules."""

import pytest

from tests.docs import pages
from tests.docs.elsewhere import RUN_ELSEWHERE
from tests.docs.pages import PAGES, ROOT, BadExample

KEY = 'curl -s "$MEMGUARD_URL/api/v1/key/" -H "Authorization: Bearer $MEMGUARD_KEY"'


def fenced(*blocks):
    return "".join(f"```{language}\n{text}\n```\n\n" for language, text in blocks)


@pytest.mark.parametrize("page", PAGES)
def test_the_pages_examples_work(page, request):
    if blocks := pages.read(page):
        request.getfixturevalue("follow")(blocks)


def test_what_cannot_run_here_is_still_shown_and_runs_elsewhere():
    assert RUN_ELSEWHERE.keys() <= {block.text for page in PAGES for block in pages.read(page)}
    for runners in RUN_ELSEWHERE.values():
        assert runners
        for file, text in runners:
            assert text in (ROOT / file).read_text(), file


@pytest.mark.parametrize(
    ("markdown", "problem"),
    [
        (fenced(("", "true")), "language is missing"),
        ("Run:\n\n    true\n", "language is missing"),
        ("- Run:\n\n  ~~~bash\n  true\n  ~~~\n", "language is bash"),
        (fenced(("sh", "false | cat\ntrue")), "command failed"),
        (fenced(("sh", "memguard key list --workspace unheard-of")), "no such workspace"),
        (fenced(("sh", 'echo "$(curl -s "$MEMGUARD_URL/api/v1/key/")"')), "request failed"),
        (fenced(("sh", f'{KEY}  # "role": "admin"')), 'page shows "role"'),
        (fenced(("sh", "echo one"), ("text", "two")), "page shows"),
        (fenced(("python", "print(1)")) + "It prints:\n\n" + fenced(("text", "2")), "page shows"),
        (fenced(("python", "if True:\n    print(10)  # 1")), "page shows"),
        (fenced(("python", "one = [1]"), ("python", "one  # [2]")), "page shows"),
        (fenced(("python", ">>> 1\n2")), "Expected"),
        (fenced(("json", "{'a': 1}")), "refused"),
        (fenced(("yaml", "learned_sensitivity: 60")), "refused"),
    ],
)
def test_a_wrong_example_fails(follow, markdown, problem):
    with pytest.raises(BadExample, match=problem):
        follow(pages.blocks("docs/policy.md", markdown))
