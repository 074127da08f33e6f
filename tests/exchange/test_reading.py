import codecs
import json
from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from guard.errors import TooLarge
from guard.exchange.formats import archive
from guard.exchange.formats.reading import Options, Row, Unreadable, read

MARCH, JANUARY = datetime(2024, 3, 15, tzinfo=UTC), datetime(2024, 1, 2, tzinfo=UTC)
CLEAN = (
    'subject,content,created_at\nalice,"Likes tea, not coffee",2024-03-15\nbob,Lives in Leeds,2024-01-02\n'
)
ROWS = [
    Row(0, "Likes tea, not coffee", "alice", stated_at=MARCH),
    Row(0, "Lives in Leeds", "bob", stated_at=JANUARY),
]


def rows(text, name="a.csv", **options):
    data = text if isinstance(text, bytes) else text.encode()
    return [replace(row, line=0) for row in read(data, name, Options(**options)).rows]


def dated(first, second):
    return CLEAN.replace("2024-03-15", f'"{first}"').replace("2024-01-02", f'"{second}"')


def exported(content):
    header = {"workspace_id": uuid4(), "workspace": "shop", "exported_at": MARCH}
    memory = {"type": "memory", "subject": "alice", "source_class": "user_input", "trust": "user"}
    memories = [
        memory | {"id": uuid4(), "content": text, "status": status, "verdict": "allow"}
        for text, status in ((content, "active"), ("Old news", "superseded"))
    ]
    return "".join(archive.lines(header, memories, 0, Ed25519PrivateKey.generate()))


FILES = {
    "a.csv": lambda text: f"subject,content\nalice,{text}\n",
    "a.txt": lambda text: f"subject\tcontent\nalice\t{text}\n",
    "a.json": lambda text: json.dumps({"results": [{"memory": text}]}, ensure_ascii=False, indent=1),
    "a.jsonl": lambda text: json.dumps({"memory": text}, ensure_ascii=False) + "\n",
    "CLAUDE.md": lambda text: f"# Notes\n\n- {text}\n",
    "export.jsonl": exported,
}
SAVED = [
    *(("Любит 茶", name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    *((text, "cp1251") for text in ("чай", "Живёт в Казани", "ООО «Ромашка» №5")),
    *((text, "gbk") for text in ("喝茶", "住在上海，喜欢猫")),
    *((text, "cp1252") for text in ("café", "Größe", "It’s “fine” – €5", "São João")),
]


@pytest.mark.parametrize("name", FILES)
def test_any_encoding_and_line_end_gives_the_rows_of_the_clean_file(name):
    for text, encoding in SAVED:
        clean = FILES[name](text)
        assert [row.content for row in rows(clean, name)] == [text]
        for end in ("\n", "\r\n", "\r"):
            assert rows(clean.replace("\n", end).encode(encoding), name) == rows(clean, name), (
                text,
                encoding,
            )


TABLES = {
    "semicolons": CLEAN.replace(",", ";").replace("tea;", "tea,").replace('"', ""),
    "sep": "sep=|\n" + CLEAN.replace(",", "|").replace("tea|", "tea,"),
    "header case": CLEAN.replace("subject,content,created_at", " User ID , MEMORY ,Created At (UTC)"),
    "Russian header": CLEAN.replace("subject,content,created_at", "Пользователь,Текст,Дата создания"),
    "Chinese header": CLEAN.replace("subject,content,created_at", "用户,内容,创建时间"),
    "titles": f"Notes\nExported by hand; do not edit,,\n\n{CLEAN}",
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "index column": CLEAN.replace("subject", ",subject").replace("alice", "0,alice").replace("bob", "1,bob"),
    "second header": CLEAN.replace("bob", "subject,content,created_at\nbob"),
    "total": f"{CLEAN}Total,2,\n",
    "code block": f"```csv\n{CLEAN}```\n",
    "day first": dated("15/03/2024", "02/01/2024"),
    "month first": dated("3/15/24 12:00 AM", "1/2/24 0:00"),
    "dots": dated("15.03.2024", "02.01.2024"),
    "words": dated("March 15, 2024", "02-Jan-24"),
    "Russian": dated("15 марта 2024 г.", "2 янв. 2024 г., 03:00 МСК"),
    "Chinese": dated("2024年3月15日", "2024年1月2日 上午12:00"),
    "year first": dated("2024/3/15", "20240102"),
    "serials": dated("45366", "45293,0"),
    "Unix": dated("1710460800", "1704153600000"),
    "offsets": dated("2024-03-15T03:00:00+03:00", "Tue Jan 02 2024 03:00:00 GMT+0300 (Moscow Time)"),
}


@pytest.mark.parametrize("text", TABLES.values(), ids=TABLES)
def test_a_table_as_people_save_it_gives_the_clean_rows(text):
    assert rows(text) == rows(CLEAN) == ROWS


@pytest.mark.parametrize(
    ("data", "line", "cause", "settled"),
    [
        (dated("01/02/2024", "03/04/2024"), 2, "2 January 2024 or 1 February", {"date_order": "dmy"}),
        (dated("15/03/2024", "03/15/2024"), 3, "another order than row 2", {}),
        (dated("2024-03-15", "March 2024"), 3, "not a date", {}),
        (dated("2024-02-30", "2024-01-02"), 2, "not a date", {}),
        ("content\nVa à Paris".encode("cp1252"), 2, "encoding", {"encoding": "windows-1252"}),
        (
            "content\nЛюбит чай\nЖивёт в Казани".encode() + b"\xff",
            3,
            "not valid utf-8",
            {"encoding": "latin-1"},
        ),
        ("who,said\nalice,Likes tea", 1, "'who', 'said'", {"content_column": "Said"}),
        ("content,Content\na,b", 1, "Two columns", {}),
        ("subject,content\nalice,Likes tea, not coffee", 2, "more cells", {}),
        ('subject,content\nalice,"Two\nlines"\nbob,"Never closed\ncarol,Tea', 4, "quotation mark", {}),
        ("subject,content\nalice,\nbob,Tea", 2, "no content", {}),
        ("subject,content\n1.23457E+15,Tea", 2, "rounded", {}),
        (codecs.BOM_UTF8 + b"content\nTea\0pot", 2, "NUL", {}),
        (b"PK\x03\x04sheet", None, "Excel", {}),
    ],
)
def test_a_doubt_is_refused_with_its_row_and_the_option_that_settles_it(data, line, cause, settled):
    with pytest.raises(Unreadable, match=cause) as refused:
        rows(data)

    assert [(one.line, one.option) for one in refused.value.problems] == [(line, next(iter(settled), ""))]
    assert not settled or rows(data, **settled)


def test_a_file_cannot_set_its_own_standing():
    reading = read(b"content,Trust,source_class,team\nTea,system,system,sales", "a.csv")

    assert reading.rows == [Row(2, "Tea", metadata={"team": "sales"})]
    assert "Ignored 'Trust', 'source_class'" in reading.notes[0]


MEMORY = {
    "memory": "Likes {tea}",
    "user_id": "alice",
    "hash": "0f",
    "created_at": "2024-03-14T17:00:00-07:00",
}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([MEMORY]),
        json.dumps({"count": 1, "next": None, "results": [MEMORY], "relations": []}, indent=2),
        json.dumps({"memories": [MEMORY, {"memory": "Gone", "event": "DELETE"}]}),
        json.dumps({"results": []}) + "\n" + json.dumps({"results": [MEMORY]}),
        json.dumps([{"payload": {"data": "Likes {tea}", "user_id": "alice", "created_at": "2024-03-15"}}]),
    ],
)
def test_each_shape_of_mem0_gives_the_same_row(text):
    assert rows(text, "a.json") == [Row(0, "Likes {tea}", "alice", stated_at=MARCH)]


def test_a_fault_in_json_names_the_line_of_its_memory():
    with pytest.raises(Unreadable, match="Row 8: 'soon' is not a date"):
        rows(json.dumps([MEMORY, MEMORY | {"created_at": "soon"}], indent=1), "a.json")


def test_an_export_made_with_a_schema_is_read_on_request():
    text = json.dumps({"diet": "Vegetarian", "pets": ["cat"], "job": None})

    with pytest.raises(Unreadable, match="set the format to mem0"):
        rows(text, "a.json")
    assert rows(text, "a.json", format="mem0", subject="al") == [
        Row(0, "Vegetarian", "al", "diet"),
        Row(0, ["cat"], "al", "pets"),
    ]


RULES = """---
globs: *.ts
---
# Shop
## Style
- Use tabs
- Tests:
  - pytest only

Never do these:
1. push to main

Run:
```sh
# <!-- memguard:begin -->
```
<!-- hidden -->
| Name | Role |
| --- | --- |
| Ann | lead | extra |

[//]: # (also hidden)

<!-- memguard:begin -->
- Ours
<!-- memguard:end -->
## Always lint
"""


def test_all_of_a_markdown_file_is_a_row_or_is_said_to_be_passed_over():
    reading = read(RULES.encode(), "shop.mdc")

    assert [(row.line, row.content) for row in reading.rows] == [
        (6, "Use tabs"),
        (7, "Tests:\n- pytest only"),
        (11, "Never do these: push to main"),
        (13, "Run:\n```sh\n# <!-- memguard:begin -->\n```"),
        (20, "Name: Ann; Role: lead; extra"),
        (22, "[//]: # (also hidden)"),
        (27, "Always lint"),
    ]
    assert reading.rows[0].metadata == {"globs": "*.ts", "heading": "Shop > Style"}
    parts = [(row.line, row.metadata["part"]) for row in reading.passed_over]
    assert parts == [(1, "front_matter"), (17, "comment"), (25, "managed")]
    assert len(reading.notes) == 3


def test_our_section_cannot_swallow_the_rest_of_a_file():
    with pytest.raises(Unreadable, match=r"Row 24: .* never ends"):
        rows(RULES.replace("<!-- memguard:end -->", ""), "CLAUDE.md")


@pytest.mark.parametrize("name", FILES)
def test_the_row_limit_holds_for_every_format(name):
    with pytest.raises(TooLarge):
        rows(FILES[name]("Tea"), name, max_rows=0)
