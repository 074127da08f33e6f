import django.db.models.deletion
from django.db import migrations, models

TRIGGER = """
DROP TRIGGER immutable ON skills_entry;
CREATE TRIGGER immutable BEFORE UPDATE ON skills_entry FOR EACH ROW
WHEN (to_jsonb(NEW) <> to_jsonb(OLD) || '{"sealed_comment": "", "file": ""}' %s)
EXECUTE FUNCTION skills_refuse_change();
"""
UNLESS_RESEALING = """AND NOT (
    current_setting('memguard.resealing', true) IS NOT DISTINCT FROM 'on'
    AND OLD.sealed_comment <> ''
    AND to_jsonb(NEW) - 'sealed_comment' = to_jsonb(OLD) - 'sealed_comment')"""


class Migration(migrations.Migration):
    replaces = [("upkeep", "0001_initial"), ("upkeep", "0002_retention"), ("upkeep", "0003_resealing")]

    initial = True

    dependencies = [
        ("skills", "0001_initial"),
        ("workspaces", "0001_first_format"),
    ]

    operations = [
        migrations.CreateModel(
            name="Retention",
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
                ("turn_days", models.PositiveIntegerField(null=True)),
                ("receipt_days", models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Sweep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("decayed", models.PositiveIntegerField(default=0)),
                ("expired", models.PositiveIntegerField(default=0)),
                ("compacted", models.PositiveIntegerField(default=0)),
                ("patterns", models.PositiveIntegerField(default=0)),
                ("tokens_saved", models.IntegerField(default=0)),
                ("conversations_closed", models.PositiveIntegerField(default=0)),
                ("turns_expired", models.PositiveIntegerField(default=0)),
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
        migrations.RunSQL(TRIGGER % UNLESS_RESEALING, TRIGGER % ""),
    ]
