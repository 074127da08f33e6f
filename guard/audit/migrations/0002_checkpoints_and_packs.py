import uuid

from django.db import migrations, models

APPEND_ONLY = """
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse_change();
"""


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("workspace_id", models.UUIDField()),
                ("number", models.BigIntegerField()),
                ("digest", models.TextField()),
                ("key_id", models.TextField()),
                ("signed_at", models.DateTimeField()),
                ("document", models.TextField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("workspace_id"),
                        models.F("number"),
                        models.F("key_id"),
                        name="checkpoint_unique",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Pack",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("workspace_id", models.UUIDField(db_index=True)),
                ("since", models.DateField()),
                ("until", models.DateField()),
                ("time_zone", models.TextField()),
                ("complete", models.BooleanField()),
                ("events", models.BigIntegerField()),
                ("chain_ok", models.BooleanField()),
                ("frozen_at", models.DateTimeField()),
                ("frozen_by", models.TextField()),
                ("key_id", models.TextField()),
                ("sha256", models.TextField()),
                ("document", models.TextField()),
            ],
        ),
        migrations.AddIndex("event", models.Index(fields=["workspace_id", "at"], name="event_by_time")),
        migrations.AddIndex("event", models.Index(fields=["workspace_id", "action"], name="event_by_action")),
        *(
            migrations.RunSQL(APPEND_ONLY.format(table=table), f"DROP TRIGGER append_only ON {table}")
            for table in ("audit_checkpoint", "audit_pack")
        ),
    ]
