from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("extraction", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="extraction",
            name="awaits_model",
            field=models.BooleanField(default=False),
        ),
    ]
