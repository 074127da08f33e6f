import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [
        ("review", "0001_initial"),
        ("review", "0002_detector_and_user_answers"),
        ("review", "0003_signatures"),
    ]

    initial = True

    dependencies = [
        ("workspaces", "0001_first_format"),
    ]

    operations = [
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("ruling", models.TextField()),
                ("decider_id", models.UUIDField(null=True)),
                ("decider_name", models.TextField()),
                ("by_user", models.BooleanField(default=False)),
                ("sealed_reason", models.TextField(default="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("undone_at", models.DateTimeField(null=True)),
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
            name="Case",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("kind", models.TextField()),
                ("target_id", models.UUIDField(db_index=True)),
                ("content_hash", models.TextField()),
                ("subject", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("credential_id", models.UUIDField(null=True)),
                ("source", models.TextField()),
                ("source_class", models.TextField()),
                ("group", models.TextField()),
                ("reason", models.TextField()),
                ("detector", models.TextField(default="rules")),
                ("stakes", models.TextField()),
                ("gravity", models.PositiveSmallIntegerField()),
                ("needs_check", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField(null=True)),
                ("status", models.TextField(default="open")),
                ("claimed_by_id", models.UUIDField(null=True)),
                ("claimed_by_name", models.TextField(default="")),
                ("claimed_at", models.DateTimeField(null=True)),
                ("escalated_by_name", models.TextField(default="")),
                ("escalated_at", models.DateTimeField(null=True)),
                ("sealed_escalation_note", models.TextField(default="")),
                ("decided_at", models.DateTimeField(null=True)),
                ("covers_group", models.BooleanField(default=False)),
                ("is_repeat", models.BooleanField(default=False)),
                ("edit_id", models.UUIDField(null=True)),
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
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="cases",
                        to="review.decision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Signature",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("subject", models.TextField()),
                ("ruling", models.TextField()),
                ("proposal", models.TextField()),
                ("whole_group", models.BooleanField(default=False)),
                ("signer_id", models.UUIDField(null=True)),
                ("signer_name", models.TextField()),
                ("person_id", models.UUIDField(null=True)),
                ("sealed_reason", models.TextField(default="")),
                ("sealed_edit", models.TextField(default="")),
                (
                    "classes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "case",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="signature",
                        to="review.case",
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="signatures",
                        to="review.decision",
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
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["workspace", "decider_id", "created_at"], name="decision_by_decider"),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["workspace", "status", "stakes", "created_at"], name="case_by_status"),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["workspace", "group", "status"], name="case_by_group"),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("status", "open")), fields=["expires_at"], name="case_by_expiry"
            ),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(
                models.F("target_id"),
                models.F("kind"),
                condition=models.Q(("status", "open")),
                name="one_open_case",
            ),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("decision", None), ("status", "open")),
                    models.Q(
                        ("decision__isnull", False),
                        ("status__in", ["approved", "kept", "rejected", "expired", "withdrawn"]),
                    ),
                    _connector="OR",
                ),
                name="closed_case_has_a_decision",
            ),
        ),
    ]
