import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [
        ("conversations", "0001_initial"),
        ("conversations", "0002_turns"),
        ("conversations", "0003_engine"),
        ("conversations", "0004_classes"),
        ("conversations", "0005_skills"),
        ("conversations", "0006_incidents"),
    ]

    initial = True

    dependencies = [
        ("memories", "0001_first_format"),
        ("workspaces", "0001_first_format"),
    ]

    operations = [
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "sequence",
                    models.BigIntegerField(
                        db_default=models.Func(models.Value("memories_write_order"), function="nextval")
                    ),
                ),
                ("subject", models.TextField()),
                ("conversation", models.TextField()),
                ("role", models.TextField()),
                ("standing", models.TextField()),
                ("name", models.TextField(default="")),
                ("content", models.JSONField()),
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
                ("taints", models.BooleanField()),
                (
                    "untrusted_value_hashes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("verdict", models.TextField()),
                (
                    "reasons",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("pending", models.BooleanField(default=False)),
                ("unread", models.BooleanField(default=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "memory_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                ("layer", models.TextField(default="")),
                ("classifying_ms", models.FloatField(default=0.0)),
                ("withheld", models.BooleanField(default=False)),
                ("expired", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
            name="TurnLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("basis", models.TextField()),
                ("asserted", models.BooleanField()),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turn_links",
                        to="memories.memory",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="conversations.turn",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("conversation", models.TextField()),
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
            name="Conversation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "sequence",
                    models.BigIntegerField(
                        db_default=models.Func(models.Value("memories_write_order"), function="nextval")
                    ),
                ),
                ("subject", models.TextField()),
                ("name", models.TextField()),
                ("last_turn_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                ("summary_due", models.BooleanField(default=False)),
                (
                    "summary",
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
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("workspace"),
                        models.F("subject"),
                        models.F("name"),
                        name="conversation_unique",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Feedback",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("conversation", models.TextField(default="")),
                ("given_by", models.TextField()),
                ("rating", models.TextField()),
                ("counts", models.BooleanField()),
                ("given_at", models.DateTimeField(auto_now=True)),
                (
                    "credential",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspaces.apikey"
                    ),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="feedback",
                        to="memories.memory",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("memory"),
                        models.F("credential"),
                        models.F("conversation"),
                        models.F("given_by"),
                        name="feedback_unique",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("subject", models.TextField()),
                ("conversation", models.TextField(default="")),
                ("kind", models.TextField()),
                (
                    "memory_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                (
                    "skill_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                ("taints", models.BooleanField(default=False)),
                ("counted", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
                "indexes": [
                    models.Index(
                        fields=["workspace", "subject", "conversation"], name="receipt_by_conversation"
                    ),
                    django.contrib.postgres.indexes.GinIndex(fields=["memory_ids"], name="receipt_by_memory"),
                    django.contrib.postgres.indexes.GinIndex(fields=["skill_ids"], name="receipt_by_skill"),
                    models.Index(
                        condition=models.Q(("counted", False), ("kind", "recall")),
                        fields=["created_at"],
                        name="receipt_to_count",
                    ),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                fields=["workspace", "subject", "conversation", "sequence"], name="turn_by_conversation"
            ),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=django.contrib.postgres.indexes.GinIndex(
                fields=["untrusted_value_hashes"], name="turn_by_value"
            ),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                condition=models.Q(("expired", False)), fields=["workspace", "created_at"], name="turn_by_age"
            ),
        ),
        migrations.AddConstraint(
            model_name="turnlink",
            constraint=models.UniqueConstraint(
                models.F("memory"), models.F("turn"), models.F("start"), name="turn_link_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="watch",
            constraint=models.UniqueConstraint(
                models.F("workspace"), models.F("conversation"), name="watch_unique"
            ),
        ),
    ]
