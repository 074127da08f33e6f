import shlex
from contextlib import contextmanager
from io import StringIO

from django.core.management import call_command
from django.db import connection, transaction


@contextmanager
def as_database_owner():
    """With the trigger off, and everything rolled back afterwards."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        yield
        transaction.set_rollback(True)


def audit_command(tenant, line):
    out = StringIO()
    call_command(
        "audit", *shlex.split(line), "--workspace", tenant.workspace.name, stdout=out, stderr=StringIO()
    )
    return out.getvalue()
