import uuid

from django.db import migrations, models

APPEND_ONLY = """
CREATE FUNCTION audit_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'audit events are append-only' USING ERRCODE = 'integrity_constraint_violation';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_event
FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse_change();

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_checkpoint
FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse_change();

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_pack
FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse_change();
"""


class Migration(migrations.Migration):
    replaces = [("audit", "0001_initial"), ("audit", "0002_checkpoints_and_packs")]

    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="ChainHead",
            fields=[
                ("workspace_id", models.UUIDField(primary_key=True, serialize=False)),
                ("number", models.BigIntegerField(default=0)),
                ("digest", models.TextField(default="")),
                ("seal", models.TextField(default="")),
            ],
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
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("workspace_id", models.UUIDField()),
                ("number", models.BigIntegerField()),
                ("at", models.DateTimeField()),
                ("action", models.TextField()),
                ("actor_kind", models.TextField()),
                ("actor_id", models.UUIDField(null=True)),
                ("target_id", models.UUIDField(null=True)),
                ("data", models.JSONField()),
                ("digest", models.TextField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["target_id"], name="event_by_target"),
                    models.Index(fields=["workspace_id", "at"], name="event_by_time"),
                    models.Index(fields=["workspace_id", "action"], name="event_by_action"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("workspace_id"), models.F("number"), name="event_number_unique"
                    )
                ],
            },
        ),
        migrations.RunSQL(APPEND_ONLY, "DROP FUNCTION audit_refuse_change CASCADE"),
    ]
