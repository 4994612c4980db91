from django.db import models

from hotline.extraction.choices import Outcome, Source
from hotline.reports.models import Attachment


class Extraction(models.Model):
    """How the reading of a file went. The text itself is with the attachment."""

    attachment = models.OneToOneField(Attachment, models.CASCADE, primary_key=True)
    source = models.CharField(max_length=12, choices=Source)
    outcome = models.CharField(max_length=12, choices=Outcome)
    words = models.PositiveIntegerField()
    # Until the model has read the text, which may tell of a danger that nobody has seen.
    awaits_model = models.BooleanField(default=False)

    @property
    def needs_a_person(self) -> bool:
        return self.outcome not in (Outcome.READ, Outcome.NO_TEXT)
