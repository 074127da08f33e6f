from django.db import migrations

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
    """Let a key rotation encrypt a skill's comments anew."""

    dependencies = [("skills", "0001_initial"), ("upkeep", "0002_retention")]

    operations = [migrations.RunSQL(TRIGGER % UNLESS_RESEALING, TRIGGER % "")]
