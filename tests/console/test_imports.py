from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from playwright.sync_api import expect

from tests.console.pages import click, expect_heading, expect_news, text
from tests.console.test_query_counts import count_queries
from tests.tenant import ROUTING

CRM = f"Выгрузка\r\nКлиент;Текст;Дата\r\nalice;Офис открыт давно;01/02/2024\r\nalice;{ROUTING};03/04/2024\r\n"


def upload(client, tenant, content, **fields):
    return client.post(tenant.path("imports/"), {"file": SimpleUploadedFile("<i>.csv", content), **fields})


def test_an_admin_goes_from_an_upload_to_the_case_that_it_opened(tenant, browse, admin):
    page = browse(admin, tenant.path("imports/"))
    file = {"name": "crm.csv", "mimeType": "text/csv", "buffer": CRM.encode("cp1251")}

    page.get_by_label("File", exact=True).set_input_files(file)
    click(page, "Preview")
    expect(page.get_by_role("alert")).to_contain_text("Row 3: The date '01/02/2024' could be")
    page.get_by_label("Date order").select_option("dmy")
    click(page, "Preview")
    expect(page.get_by_role("link", name="1 would be held for review")).to_be_visible()
    click(page, "Import 2 rows")
    expect_news(page, "The import is done. 1 row was held")
    page.get_by_role("link", name="Open its case").click()

    expect_heading(page, "ivan@audit.example")
    assert tenant.agent.active() == ["Офис открыт давно"]


def test_a_preview_escapes_text_keeps_classes_closed_and_takes_no_more_queries_when_long(tenant, admin):
    def preview(count):
        rows = "<b>Tea</b>,\nzq-balance,financial_statement\n" * count
        return upload(admin, tenant, f"content,classes\n{rows}".encode(), subject="<u>")["Location"]

    short, listing = preview(1), tenant.path("imports/")
    before = [count_queries(admin, path) for path in (short, listing)]

    assert [count_queries(admin, path) for path in (preview(3), listing)] == before
    shown = text(admin.get(short))
    assert all(hostile in shown for hostile in ("<b>Tea</b>", "<i>.csv", "<u>"))
    assert "zq-balance" not in shown


def test_an_upload_needs_its_token_and_is_held_to_the_size_limit(tenant, admin):
    strict = Client(enforce_csrf_checks=True, headers={"host": "127.0.0.1"})
    strict.force_login(admin.user)

    assert upload(strict, tenant, b"subject,content\nalice,Tea").status_code == 403
    assert "size limit of 8 MB" in text(upload(admin, tenant, bytes(9 * 2**20)), 413)
