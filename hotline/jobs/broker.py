"""The Celery application."""

import logging.config
import os
import ssl
import warnings
from typing import Any
from urllib.parse import urlsplit

from celery import Celery, signals
from django.conf import settings

from hotline.jobs.folder import embedded_folder

SWEEP_SECONDS = 2

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hotline.settings")
# The checks would import every page into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
# `amparo serve` says so once, where each worker would print a page.
warnings.filterwarnings("ignore", "You're running the worker with superuser")


app = Celery("amparo", include=["hotline.jobs.tasks"])
app.conf.update(
    broker_url=settings.BROKER_URL or "filesystem://localhost",
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_redirect_stdouts=False,
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep": {
            "task": "sweep",
            "schedule": SWEEP_SECONDS,
            "options": {"queue": "quick", "expires": 60},
        }
    },
)
_address = urlsplit(settings.BROKER_URL)
# Unless told to, Celery checks no certificate.
if _address.scheme == "rediss":
    app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
elif _address.scheme == "amqps":
    app.conf.broker_use_ssl = {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": _address.hostname}
if settings.BROKER_URL:
    # A reporter waits for the message to be sent, so a broker that is down must not hold them.
    # Workers reconnect by their own setting, above.
    patience = {"max_retries": 0, "socket_timeout": 3, "socket_connect_timeout": 3}
    app.conf.broker_transport_options = patience
else:
    app.conf.broker_transport = "hotline.jobs.embedded:Transport"
    app.conf.broker_transport_options = {
        "data_folder_in": str(embedded_folder()),
        "data_folder_out": str(embedded_folder()),
        "control_folder": str(embedded_folder() / "control"),
        "polling_interval": 0.05,
    }


@signals.setup_logging.connect
def use_discreet_logging(**kwargs: Any) -> None:
    logging.config.dictConfig(settings.LOGGING)
