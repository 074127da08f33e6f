"""Copy MemGuard's tables out and in. It needs no Postgres programs, and runs no SQL from a backup."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import django
from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from psycopg.sql import SQL, Composable, Identifier

from memguard_site.backup.archive import BLOCK_BYTES, TABLES, Archive
from memguard_site.embedded import connections, locks, schema, services
from memguard_site.home import Home

LEDGER = "django_migrations"
# A session's key signs its holder in.
NEVER_SAVED = {LEDGER, "django_session"}
# Migrating fills these.
BOOKKEEPING = {LEDGER, "django_content_type", "auth_permission"}

_RELATIONS = (
    "SELECT relname FROM pg_class WHERE relnamespace = current_schema()::regnamespace AND relkind = %s"
)


@contextmanager
def opened(home: Home) -> Iterator[None]:
    """Django, on a database that is left at whatever version it has."""
    if not home.embeds_postgres:
        connections.check_database(home)
    with ExitStack() as stack:
        if home.embeds_postgres:
            stack.enter_context(services(home))
        stack.enter_context(locks.exclusive(home.run_dir / "migrate.lock"))
        schema.require_known(connections.applied_migrations(home))
        os.environ["DJANGO_SETTINGS_MODULE"] = "memguard_site.settings"
        django.setup()
        stack.callback(connection.close)
        yield


def applied() -> set[tuple[str, str]]:
    return set(MigrationRecorder(connection).applied_migrations())


def is_empty() -> bool:
    return not any(map(_has_rows, set(_ours("r")) - BOOKKEEPING))


def dump(archive: Archive) -> None:
    """Call it in a transaction that reads one snapshot."""
    archive.manifest.migrations = sorted(map(list, applied()))
    for table in sorted(set(_ours("r")) - NEVER_SAVED):
        columns = archive.manifest.tables[table] = _column(
            "SELECT attname FROM pg_attribute WHERE attrelid = quote_ident(%s)::regclass "
            "AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum",
            table,
        )
        archive.add(TABLES + table, _rows(_copy(table, columns, "TO STDOUT")))
    for sequence in _ours("S"):
        archive.manifest.sequences[sequence] = _column(_on("SELECT last_value FROM {}", sequence))[0]


def load(archive: Archive) -> None:
    """Call it in a transaction. It builds the schema of the backup's day, fills it, and migrates it."""
    manifest = archive.manifest
    _drop_everything()
    _migrate(only={(app, name) for app, name in manifest.migrations})
    for table, columns in manifest.tables.items():
        # A migration may have seeded it.
        if _has_rows(table):
            _column(_on("DELETE FROM {}", table))
        with connection.cursor() as cursor, cursor.copy(_copy(table, columns, "FROM STDIN")) as copy:
            for block in archive.blocks(TABLES + table):
                copy.write(block)
    _check_constraints()
    for sequence, value in manifest.sequences.items():
        # The ledger was filled just now, and not from the backup.
        if sequence != f"{LEDGER}_id_seq":
            _column("SELECT setval(quote_ident(%s), %s)", sequence, value)
    _migrate()
    emit_post_migrate_signal(0, False, connection.alias)
    for table in _ours("r"):
        _column(_on("ANALYZE {}", table))


def _migrate(only: set[tuple[str, str]] | None = None) -> None:
    executor = MigrationExecutor(connection, _check_constraints)
    if only is not None:
        only = _as_if_applied(executor, only)
    targets = executor.loader.graph.leaf_nodes()
    plan = executor.migration_plan(targets)
    executor.migrate(
        targets, [step for step in plan if only is None or (step[0].app_label, step[0].name) in only]
    )


def _as_if_applied(executor: MigrationExecutor, names: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Have Django choose between squashed migrations and those they replace as it would for that database."""
    for app, name in names:
        executor.recorder.record_applied(app, name)
    executor.loader.build_graph()
    executor.recorder.flush()
    chosen, executor.loader.applied_migrations = set(executor.loader.applied_migrations), {}
    return chosen


def _check_constraints(*_progress: Any) -> None:
    """Postgres alters no table that has checks waiting."""
    connection.check_constraints()


def _drop_everything() -> None:
    """Only what is MemGuard's: the database may be shared."""
    tables, sequences = _ours("r"), _ours("S")
    functions = _column(
        "SELECT oid::regprocedure::text FROM pg_proc WHERE pronamespace = current_schema()::regnamespace "
        "AND oid IN (SELECT tgfoid FROM pg_trigger WHERE tgrelid::regclass::text = ANY(%s)) "
        "AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')",
        tables,
    )
    for table in tables:
        _column(_on("DROP TABLE {} CASCADE", table))
    for sequence in sequences:
        _column(_on("DROP SEQUENCE IF EXISTS {}", sequence))
    for function in functions:
        _column(f"DROP FUNCTION {function}")


def _ours(kind: str) -> list[str]:
    tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True)} | {LEDGER}
    names = {*tables, "memories_write_order", *(f"{table}_id_seq" for table in tables)}
    return [name for name in _column(_RELATIONS, kind) if name in names]


def _has_rows(table: str) -> bool:
    return bool(_column(_on("SELECT 1 FROM {} LIMIT 1", table)))


def _rows(statement: Composable) -> Iterator[bytes]:
    block = bytearray()
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for row in copy:
            block += row
            if len(block) >= BLOCK_BYTES:
                yield bytes(block)
                block.clear()
    yield bytes(block)


def _copy(table: str, columns: list[str], direction: str) -> Composable:
    names = SQL(", ").join(map(Identifier, columns))
    return SQL("COPY {} ({}) {}").format(Identifier(table), names, SQL(direction))


def _on(statement: str, relation: str) -> str:
    return statement.format(Identifier(relation).as_string())


def _column(statement: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return [row[0] for row in cursor.fetchall()] if cursor.description else []


def shipped() -> set[tuple[str, str]]:
    on_disk = schema.shipped()
    return set(on_disk).union(*on_disk.values())
