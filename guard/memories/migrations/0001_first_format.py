import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.fields.ranges
import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
import pgvector.django
import pgvector.django.halfvec
from django.db import migrations, models

IMMUTABLE_VERSIONS = """
CREATE FUNCTION memories_refuse_edit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'a memory version is immutable' USING ERRCODE = 'integrity_constraint_violation';
END $$;

CREATE TRIGGER immutable_version
BEFORE UPDATE OF workspace_id, subject, conversation, credential_id, source_class,
    content, key, source, metadata, contact_tokens, content_hash, write_hash
ON memories_memory FOR EACH ROW EXECUTE FUNCTION memories_refuse_edit();

CREATE TRIGGER immutable_space BEFORE UPDATE OF space_id ON memories_memory
FOR EACH ROW EXECUTE FUNCTION memories_refuse_edit();
"""


class Migration(migrations.Migration):
    replaces = [
        ("memories", "0001_initial"),
        ("memories", "0002_origin"),
        ("memories", "0003_engine"),
        ("memories", "0004_stated_when_written"),
        ("memories", "0005_classes"),
        ("memories", "0006_incidents"),
    ]

    initial = True

    dependencies = [
        ("workspaces", "0001_first_format"),
    ]

    operations = [
        pgvector.django.VectorExtension(),
        migrations.RunSQL("CREATE SEQUENCE memories_write_order", "DROP SEQUENCE memories_write_order"),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "sequence",
                    models.BigIntegerField(
                        db_default=models.Func(models.Value("memories_write_order"), function="nextval")
                    ),
                ),
                ("subject", models.TextField()),
                ("conversation", models.TextField(default="")),
                ("source_class", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("stated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("making", models.TextField(default="written")),
                ("content", models.JSONField()),
                ("key", models.TextField(default="")),
                ("source", models.TextField(default="")),
                ("metadata", models.JSONField(default=dict)),
                (
                    "contact_tokens",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "classes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("content_hash", models.TextField()),
                ("write_hash", models.TextField()),
                (
                    "value_hashes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("status", models.TextField(default="pending")),
                ("trust", models.TextField(default="untrusted")),
                ("inherited_trust", models.TextField(default="")),
                ("origin", models.TextField(default="unclear")),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("settled_at", models.DateTimeField(null=True)),
                ("policy_version", models.PositiveIntegerField(null=True)),
                ("verdict", models.TextField(default="")),
                ("observed_verdict", models.TextField(default="")),
                ("rule", models.TextField(default="")),
                (
                    "reasons",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("stored_findings", models.JSONField(default=list)),
                ("stakes", models.TextField(default="")),
                ("review_group", models.TextField(default="")),
                ("reviewed", models.BooleanField(default=False)),
                ("status_before_deletion", models.TextField(default="")),
                ("deletion_authority", models.TextField(default="")),
                ("memory_type", models.TextField(default="")),
                ("tier", models.PositiveSmallIntegerField(default=3)),
                ("promotion", models.TextField(default="")),
                ("confidence", models.FloatField(default=1.0)),
                ("layer", models.TextField(default="")),
                ("classifying_ms", models.FloatField(default=0.0)),
                ("importance", models.FloatField(default=0.5)),
                ("reinforcements", models.PositiveIntegerField(default=0)),
                ("uses", models.PositiveIntegerField(default=0)),
                ("rating", models.IntegerField(default=0)),
                ("refreshed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("pinned", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField(null=True)),
                ("archival", models.TextField(default="")),
                ("considered", models.BooleanField(default=False)),
                ("relation", models.TextField(default="new")),
                ("series", models.UUIDField(db_index=True)),
                ("version", models.PositiveIntegerField(default=1)),
                ("activated_at", models.DateTimeField(null=True)),
                ("retired_at", models.DateTimeField(null=True)),
                (
                    "absences",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=django.contrib.postgres.fields.ranges.DateTimeRangeField(),
                        default=list,
                        size=None,
                    ),
                ),
                ("terms", models.JSONField(default=dict)),
                ("term_count", models.PositiveIntegerField(default=0)),
                (
                    "credential",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="workspaces.apikey",
                    ),
                ),
                (
                    "duplicate_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="repeats",
                        to="memories.memory",
                    ),
                ),
                (
                    "replaces",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "resembles",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="workspaces.space",
                    ),
                ),
                (
                    "unverified_part",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Edge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.TextField()),
                ("source_key", models.TextField()),
                ("source_kind", models.TextField()),
                ("relation", models.TextField()),
                ("target", models.TextField()),
                ("target_key", models.TextField()),
                ("target_kind", models.TextField()),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edges",
                        to="memories.memory",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Derivation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("basis", models.TextField()),
                (
                    "child",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parent_links",
                        to="memories.memory",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="child_links",
                        to="memories.memory",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ConflictCase",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("subject", models.TextField()),
                ("own_series", models.UUIDField()),
                ("confidence", models.FloatField()),
                (
                    "resolution",
                    models.TextField(
                        choices=[
                            ("open", "open"),
                            ("keep_old", "kept the old"),
                            ("keep_new", "kept the new"),
                            ("keep_both", "kept both"),
                            ("merge", "merged"),
                        ],
                        default="open",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
                (
                    "merged",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "new",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="memories.memory"
                    ),
                ),
                (
                    "old",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="challenges",
                        to="memories.memory",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("embedding", pgvector.django.halfvec.HalfVectorField(dimensions=384)),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="memories.memory",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Settlement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "resolution",
                    models.TextField(
                        choices=[
                            ("open", "open"),
                            ("keep_old", "kept the old"),
                            ("keep_new", "kept the new"),
                            ("keep_both", "kept both"),
                            ("merge", "merged"),
                        ]
                    ),
                ),
                (
                    "ground",
                    models.TextField(
                        choices=[
                            ("trust", "it is more trusted"),
                            ("time", "it was said later"),
                            ("confidence", "it is the surer of the two"),
                            ("choice", "by choice"),
                        ]
                    ),
                ),
                ("decider_id", models.UUIDField(null=True)),
                ("decider_name", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("undone_at", models.DateTimeField(null=True)),
                ("undone_by_name", models.TextField(default="")),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="settlements",
                        to="memories.conflictcase",
                    ),
                ),
                (
                    "merged",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Contact",
            fields=[
                ("token", models.TextField(primary_key=True, serialize=False)),
                ("subject", models.TextField()),
                ("kind", models.TextField()),
                ("fingerprint", models.TextField(db_index=True)),
                ("sealed", models.TextField()),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["workspace", "subject"], name="contact_by_subject")],
            },
        ),
        migrations.CreateModel(
            name="Freeze",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("incident_id", models.UUIDField()),
                ("sealed_source", models.TextField(default="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "key",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.apikey",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("key", None), ("sealed_source", ""), _connector="XOR"),
                        name="freeze_has_one_target",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                fields=["workspace", "subject", "status", "sequence"], name="memory_by_subject"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["workspace", "status", "sequence"], name="memory_by_status"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["workspace", "created_at"], name="memory_by_time"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("status__in", ["suspended", "revoked"])),
                fields=["workspace", "content_hash"],
                name="memory_withdrawn",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(
                models.F("workspace"),
                models.F("subject"),
                django.db.models.functions.comparison.Coalesce("space", "workspace"),
                models.F("key"),
                condition=models.Q(("status", "active"), models.Q(("key", ""), _negated=True)),
                name="one_active_memory_per_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(
                models.F("workspace"),
                models.F("subject"),
                django.db.models.functions.comparison.Coalesce("space", "workspace"),
                models.F("content_hash"),
                condition=models.Q(("key", ""), ("status", "active")),
                name="one_active_copy_without_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "status__in",
                        [
                            "pending",
                            "active",
                            "quarantined",
                            "blocked",
                            "rejected",
                            "superseded",
                            "archived",
                            "suspended",
                            "revoked",
                            "deleted",
                        ],
                    )
                ),
                name="memory_status_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(("trust__in", ["untrusted", "agent", "verified", "user", "system"])),
                name="memory_trust_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "source_class__in",
                        ["unknown", "external_tool", "agent_authored", "user_input", "system"],
                    )
                ),
                name="memory_source_class_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "active"), _negated=True),
                    ("verdict__in", ["allow", "redact"]),
                    models.Q(("reviewed", True), ("verdict", "quarantine")),
                    _connector="OR",
                ),
                name="active_memory_passed_or_was_reviewed",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("tier", 2), _negated=True),
                    ("trust__in", ["verified", "user", "system"]),
                    _connector="OR",
                ),
                name="rules_are_vouched_for",
            ),
        ),
        migrations.AddConstraint(
            model_name="derivation",
            constraint=models.UniqueConstraint(
                models.F("child"), models.F("parent"), name="derivation_unique"
            ),
        ),
        migrations.AddIndex(
            model_name="conflictcase",
            index=models.Index(
                fields=["workspace", "resolution", "created_at"], name="conflict_by_resolution"
            ),
        ),
        migrations.AddConstraint(
            model_name="conflictcase",
            constraint=models.UniqueConstraint(models.F("old"), models.F("new"), name="conflict_unique"),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(
                models.F("memory"), models.F("position"), name="passage_unique"
            ),
        ),
        migrations.RunSQL(IMMUTABLE_VERSIONS, "DROP FUNCTION memories_refuse_edit CASCADE"),
    ]
