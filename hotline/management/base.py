"""What all commands share: results on standard output, and a failure as one line."""

import argparse
import json
import os
import sys
from collections.abc import Iterable
from typing import Any, NoReturn

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError
from django.utils import translation

from classifiers.errors import ClassifierError
from hashing.errors import HashingError
from hotline.errors import InstallationError

EXPECTED = (
    ClassifierError,
    CommandError,
    HashingError,
    InstallationError,
    OperationalError,
    OSError,
    ValidationError,
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class AmparoCommand(BaseCommand):
    """Implement `handle`. Turn `needs_home` off, and call `open_home` where only some uses do."""

    needs_home = True
    requires_system_checks = ()

    def open_home(self) -> None:
        from hotline.installation import prepare_home

        prepare_home()

    def print_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False))

    def print_lines(self, values: Iterable[object]) -> None:
        for value in values:
            self.print_json(value)

    def tell(self, message: str) -> None:
        """Progress and remarks, kept apart from results."""
        self.stderr.write(message, style_func=str)

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> Any:
        parser: Any = Parser(prog=f"amparo {subcommand}", description=self.help, **kwargs)
        parser.set_defaults(force_color=False, no_color=True)
        self.add_arguments(parser)
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        with translation.override("en"):
            if self.needs_home:
                self.open_home()
            return super().execute(*args, **options)

    def run_from_argv(self, argv: list[str]) -> None:
        options = self.create_parser(argv[0], argv[1]).parse_args(argv[2:])
        try:
            self.execute(**vars(options))
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has had enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        except EXPECTED as error:
            with translation.override("en"):
                sys.exit(f"amparo {argv[1]}: {' '.join(_cause(error).split())}")


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return " ".join(error.messages)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, OperationalError):
        return f"The database cannot be used: {error}"
    return str(error)
