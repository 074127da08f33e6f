from django.db import migrations, models

APPEND_ONLY = """
CREATE FUNCTION audit_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'audit events are append-only' USING ERRCODE = 'integrity_constraint_violation';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_event
FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse_change();
"""


class Migration(migrations.Migration):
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
                "indexes": [models.Index(fields=["target_id"], name="event_by_target")],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("workspace_id"), models.F("number"), name="event_number_unique"
                    )
                ],
            },
        ),
        migrations.RunSQL(APPEND_ONLY, "DROP FUNCTION audit_refuse_change CASCADE"),
    ]
