from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="case",
            name="detector",
            field=models.TextField(default="rules"),
        ),
        migrations.AddField(
            model_name="decision",
            name="by_user",
            field=models.BooleanField(default=False),
        ),
    ]
