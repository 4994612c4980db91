from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reports", "0001_initial"),
        ("vault", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="case",
            name="case_archive",
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                fields=["tray", "received_at", "id", "priority", "channel", "age_band", "region"],
                name="case_archive",
            ),
        ),
    ]
