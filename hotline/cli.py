"""The `amparo` command."""

import os
import resource
import sys


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(130)


def _run() -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    os.umask(0o077)
    # JSON Lines is UTF-8, whatever the locale of a cron job or a container.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # A core dump would put keys and opened reports on disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ["DJANGO_SETTINGS_MODULE"] = "hotline.settings"
    try:
        import hotline.settings  # noqa: F401
    except ImproperlyConfigured as error:
        sys.exit(f"amparo: {error}")

    if sys.argv[1:] in ([], ["help"], ["-h"], ["--help"]):
        from hotline.management.overview import overview

        print(overview())
    else:
        execute_from_command_line(["amparo", *sys.argv[1:]])
