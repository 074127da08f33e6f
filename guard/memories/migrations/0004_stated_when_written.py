from django.db import migrations

# The sweep gives these memories their types, as that takes the models.
DATES = "UPDATE memories_memory SET stated_at = created_at, refreshed_at = created_at"
IMMUTABLE_SPACE = """
CREATE TRIGGER immutable_space BEFORE UPDATE OF space_id ON memories_memory
FOR EACH ROW EXECUTE FUNCTION memories_refuse_edit()
"""


class Migration(migrations.Migration):
    dependencies = [("memories", "0003_engine")]

    operations = [
        migrations.RunSQL(IMMUTABLE_SPACE, "DROP TRIGGER immutable_space ON memories_memory"),
        migrations.RunSQL(DATES, migrations.RunSQL.noop),
    ]
