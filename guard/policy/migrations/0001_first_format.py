import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [("policy", "0001_initial"), ("policy", "0002_judge"), ("policy", "0003_engine")]

    initial = True

    dependencies = [
        ("workspaces", "0001_first_format"),
    ]

    operations = [
        migrations.CreateModel(
            name="EngineSettings",
            fields=[
                (
                    "workspace",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="workspaces.workspace",
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("decay", models.JSONField(default=dict)),
                ("rules", models.TextField(default="")),
                ("ask_llm", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Judge",
            fields=[
                (
                    "workspace",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="workspaces.workspace",
                    ),
                ),
                ("url", models.TextField()),
                ("model", models.TextField()),
                ("sealed_api_key", models.TextField(default="")),
                ("daily_budget", models.PositiveIntegerField()),
                ("timeout_seconds", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="JudgeAnswer",
            fields=[
                ("question_hash", models.TextField(primary_key=True, serialize=False)),
                ("kind", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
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
        migrations.CreateModel(
            name="JudgeDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("questions", models.PositiveIntegerField(default=0)),
                ("classifications", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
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
                    models.UniqueConstraint(models.F("workspace"), models.F("day"), name="judge_day_unique")
                ],
            },
        ),
        migrations.CreateModel(
            name="PolicyVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("document", models.JSONField()),
                ("author_name", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
                    models.UniqueConstraint(
                        models.F("workspace"), models.F("number"), name="policy_number_unique"
                    )
                ],
            },
        ),
    ]
