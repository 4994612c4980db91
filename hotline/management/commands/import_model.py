from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hotline.accounts.roles import OPERATOR
from hotline.address import site_url
from hotline.learning.versions import import_model
from hotline.management.base import AmparoCommand
from hotline.taxonomy.versions import current_taxonomy
from hotline.vault.files import IncomingFile
from hotline.vault.stores import read_chunks


class Command(AmparoCommand):
    help = "Add a folder from `model fit`, or another hotline's export, as a challenger."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)

    def handle(self, *, path: Path, **options: Any) -> None:
        incoming = IncomingFile.of(_packed(path) if path.is_dir() else read_chunks(path))
        try:
            version = import_model(incoming, by=OPERATOR)
        finally:
            incoming.discard()
        page = site_url(version.get_absolute_url())
        self.tell(f"It is checked while `amparo serve` runs. An expert can promote it at {page}")
        self.print_json({"id": version.pk, "status": version.status})


def _packed(folder: Path) -> Iterator[bytes]:
    from classifiers import labelling
    from hotline.learning import archives, serving
    from hotline.learning.adapting import check_usable

    model = labelling.load(folder, encoder=serving.encoder())
    check_usable(model, current_taxonomy(), serving.encoder())
    return archives.packed(model)
