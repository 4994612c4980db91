"""Make a Spanish set of long texts and rare labels, from Debian's package descriptions and tags.

python -m benchmarks.labels.debian_set Packages Translation-es FOLDER

The two files are a Debian release's indexes, unpacked. The labels are its volunteers' tags for what
a package is used for. One package stands for each source, since siblings share their descriptions.
"""

import csv
import random
import sys
from collections import Counter
from email import message_from_string
from email.message import Message
from pathlib import Path

FACET = "use::"
PLACEHOLDER = "TODO"  # Debian's own tag for a use that has no name yet.
FEWEST_EXAMPLES = 12


def stanzas(path: str) -> list[Message]:
    return [message_from_string(each) for each in Path(path).read_text("utf-8").split("\n\n")]


def main(packages: str, translations: str, folder: str) -> None:
    spanish = {each["Description-md5"]: each["Description-es"] for each in stanzas(translations)}
    by_source = {}
    for package in stanzas(packages):
        tags = package.get("Tag", "").replace(",", " ").split()
        labels = {tag.removeprefix(FACET) for tag in tags if tag.startswith(FACET)} - {PLACEHOLDER}
        if labels and (text := spanish.get(package["Description-md5"])):
            title, _, body = text.partition("\n")
            words = " ".join(word for word in body.split() if word != ".")
            source = package.get("Source", package["Package"]).split()[0]
            by_source.setdefault(source, (f"{title}. {words}", labels))
    rows = list(by_source.values())
    random.Random(0).shuffle(rows)
    counts = Counter(label for _, labels in rows for label in labels)
    kept = {label for label, count in counts.items() if count >= FEWEST_EXAMPLES}
    tables = {
        "labels": [("label", "description"), *((label, label) for label in sorted(kept))],
        "dev": [
            ("text", "labels", "fold"),
            *((text, ";".join(sorted(has & kept)), n % 2) for n, (text, has) in enumerate(rows)),
        ],
    }
    Path(folder).mkdir(exist_ok=True)
    for name, table in tables.items():
        with Path(folder, f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(table)


if __name__ == "__main__":
    main(*sys.argv[1:])
