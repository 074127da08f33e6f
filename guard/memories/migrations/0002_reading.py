from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0001_first_format"),
        ("workspaces", "0001_first_format"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="passed",
            field=models.TextField(default=""),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("classes", []), _negated=True),
                fields=["workspace"],
                name="memory_classed",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(
                    ("status", "active"),
                    models.Q(("pinned", True), ("expires_at__isnull", False), _connector="OR"),
                ),
                fields=["workspace", "expires_at"],
                name="memory_pinned_or_dated",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(
                    ("stored_findings__contains", [{"code": "shadow.quarantine"}]),
                    ("stored_findings__contains", [{"code": "shadow.block"}]),
                    _connector="OR",
                ),
                fields=["workspace", "created_at"],
                name="memory_shadowed",
            ),
        ),
    ]
