import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0001_initial"),
        ("memories", "0002_origin"),
        ("workspaces", "0002_verified_fields"),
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
        migrations.AddConstraint(
            model_name="turnlink",
            constraint=models.UniqueConstraint(
                models.F("memory"), models.F("turn"), models.F("start"), name="turn_link_unique"
            ),
        ),
    ]
