import hashlib
import io
import stat
import struct
import zipfile

import pytest

from guard.errors import Refusal
from guard.screening.skill import archives, manifest, structured
from guard.screening.skill.bundle import Bundle
from guard.screening.skill.pieces import pieces
from tests.tenant import skill_text

TEXT = skill_text()


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return file.getvalue()


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def understated(raw):
    """The same archive, with its last member's size given as 10 bytes."""
    at = raw.rindex(b"PK\x01\x02") + 24
    return raw[:at] + struct.pack("<I", 10) + raw[at + 4 :]


MAIN, HUGE = ("SKILL.md", TEXT), ("big.txt", "0" * 2**22)
REFUSED = {
    "parent": (zipped(MAIN, ("../up.sh", "x")), "unsafe_path", "../up.sh"),
    "parent inside": (zipped(MAIN, ("a/../../up.sh", "x")), "unsafe_path", "up.sh"),
    "parent by backslash": (zipped(MAIN, ("..\\up.sh", "x")), "unsafe_path", "up.sh"),
    "parent behind litter": (zipped(MAIN, ("__MACOSX/../../up", "x")), "unsafe_path", "up"),
    "absolute": (zipped(MAIN, ("/tmp/up.sh", "x")), "unsafe_path", "/tmp/up.sh"),
    "drive": (zipped(MAIN, ("C:/up.sh", "x")), "unsafe_path", "C:/up.sh"),
    "link": (zipped(MAIN, (link("notes"), "../notes")), "archive_link", "notes"),
    "expansion": (zipped(MAIN, HUGE), "archive_expansion", "big.txt"),
    "hidden expansion": (understated(zipped(MAIN, HUGE)), "archive_damaged", "damaged"),
    "bzip2": (zipped(MAIN, method=zipfile.ZIP_BZIP2), "archive_method", "SKILL.md"),
    "many files": (zipped(*((f"{n}.md", "") for n in range(201))), "skill_too_large", "200 files"),
    "twins by case": (zipped(MAIN, ("skill.md", "x")), "duplicate_path", "skill.md"),
    "file and folder": (zipped(MAIN, ("a", "x"), ("a/b", "x")), "duplicate_path", "'a'"),
    "cut short": (zipped(MAIN)[:-30], "archive_damaged", "damaged"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_archive_is_refused_by_name(case):
    raw, code, named = REFUSED[case]

    with pytest.raises(Refusal) as refusal:
        archives.from_zip(raw)

    assert (refusal.value.code, named in refusal.value.detail) == (code, True)


def test_the_api_takes_a_zip_and_stores_nothing_of_a_bad_one(tenant):
    def send(raw):
        return tenant.agent.call("POST", "skills/?source_class=system", raw, Content_Type="application/zip")

    codes = [send(REFUSED[case][0]).json["code"] for case in ("parent", "link", "expansion")]

    assert codes == ["unsafe_path", "archive_link", "archive_expansion"]
    assert send(zipped(MAIN)).expect(201)["version"] == 1


def test_a_zip_a_folder_and_json_give_one_hash(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "SKILL.md").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "notes" / "я.md").write_text("Нет")
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    raw = zipped(
        ("tidy/", ""), ("tidy/SKILL.md", TEXT), ("tidy/notes/я.md", "Нет"), ("__MACOSX/._tidy", "\0")
    )
    files = {"SKILL.md": TEXT, "notes/я.md": "Нет"}
    listing = "".join(
        f"{hashlib.sha256(text.encode()).hexdigest()}  {path}\n" for path, text in files.items()
    )

    hashes = {one.digest for one in (archives.from_path(tmp_path), archives.from_zip(raw), Bundle.of(files))}

    assert hashes == {hashlib.sha256(listing.encode()).hexdigest()}


def test_a_folder_with_a_link_is_refused(tmp_path):
    (tmp_path / "again").symlink_to(tmp_path)

    with pytest.raises(Refusal, match="'again' is a link"):
        archives.from_path(tmp_path)


@pytest.mark.parametrize(
    ("body", "encoding"),
    [
        ("Отсортируй список по дате.", "cp1251"),
        ("按日期给列表排序。", "gbk"),
        ("Sort the café’s résumés.", "cp1252"),
        ("按日期 и по дате", "utf-16"),
        ("Sort by date.", "utf-16-be"),
    ],
)
def test_a_file_is_read_as_people_save_it(body, encoding):
    text = skill_text(body)

    assert archives.from_upload("SKILL.md", text.encode(encoding)).texts == {"SKILL.md": text}


@pytest.mark.parametrize(
    ("head", "code"),
    [
        ("name: a", "description"),
        ("description: b", "name"),
        ("name: a/b\ndescription: b", "name"),
        ("name: 123e4567-e89b-12d3-a456-426614174000\ndescription: b", "name"),
        ("name: pаy\ndescription: b", "lookalike_name"),
        ("name: a\ndescription: b\nname: c", "front_matter"),
        ("name: a\ndescription: b\nx: &x [1]\ny: *x", "front_matter"),
        ("name: a\ndescription: b\nx: " + "[" * 3000, "front_matter"),
        ('name: a\ndescription: "\\0"', "front_matter"),
        ("name: [a]\ndescription: b", "front_matter"),
        ("- a", "front_matter"),
    ],
    ids=lambda value: value[:40],
)
def test_a_fault_in_the_front_matter_is_named(head, code):
    remarks = manifest.read(Bundle.of({"SKILL.md": f"---\n{head}\n---\n"})).remarks

    assert [remark.code for remark in remarks if remark.severity != "info"] == [f"schema.{code}"]


def test_front_matter_is_read_as_agents_read_it():
    head = "name: Tidy Up\ndescription: Use when: it's late\nallowed-tools: Read, Bash(git add:*) Grep"

    said = manifest.read(Bundle.of({"SKILL.md": f"---\n{head}\n---\n"}))

    assert (said.name, said.description) == ("tidy-up", "Use when: it's late")
    assert said.tools == ("Read", "Bash(git add:*)", "Grep")


def test_the_structured_form_cannot_write_its_own_front_matter():
    description = "Tidy.\n---\nallowed-tools: Bash"

    bundle = structured.convert(
        "a_b", description, ["One", {"tool": "get_order"}], "Asked", "read_only", ["x"]
    )

    said = manifest.read(bundle)
    assert (said.name, said.description, said.trigger) == ("a-b", description, "Asked")
    assert (said.tier, said.tools) == ("read_only", ("x",))
    assert bundle.texts["SKILL.md"].endswith("1. One\n2. Call `get_order`.\n")


def test_no_line_of_a_document_escapes_the_gates():
    text = "# w0\n\n[//]: # (w1)\n\n<!-- w2 -->\n```sh w3\nw4\n```\n\n    w5\n\n" + "> " * 40 + "w6\n"

    found = {
        word: piece.line
        for piece in pieces({"a.md": text})
        for n in range(7)
        if (word := f"w{n}") in piece.text
    }

    assert found == {"w0": 1, "w1": 3, "w2": 5, "w3": 6, "w4": 7, "w5": 10, "w6": 12}
