"""The processes that make up a server."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address

from hotline.jobs.models import Queue

# A stalled upload holds a thread, so there must be many more threads than cores.
WEB_THREADS = 256
# Training and decoding leave memory behind; a worker that has grown this much is replaced.
HEAVY_WORKER_KILOBYTES = 450_000
LONGEST_JOB_SECONDS = {Queue.QUICK: 3600, Queue.TEXT: 900, Queue.HEAVY: 48 * 3600}
CELERY = [sys.executable, "-m", "celery", "--quiet", "--app=hotline.jobs.broker"]
WORKER_OPTIONS = {
    Queue.QUICK: ["--concurrency=2"],
    Queue.TEXT: ["--concurrency=1"],
    # Two, because only one long job runs at a time: the other is there for new attachments.
    Queue.HEAVY: ["--concurrency=2", f"--max-memory-per-child={HEAVY_WORKER_KILOBYTES}"],
}


@dataclass(frozen=True)
class Part:
    name: str
    command: list[str]
    restart: bool = True


def web(host: IPv4Address, port: int) -> Part:
    # WSGI and granian, because other servers spool a request's body to disk in clear.
    options = ["--interface=wsgi", f"--host={host}", f"--port={port}", "--no-ws", "--http=1"]
    options += [f"--blocking-threads={WEB_THREADS}", "--backpressure=1024", "--log-level=error"]
    options += ["--workers-kill-timeout=5"]
    return Part(
        "web", [sys.executable, "-m", "granian", *options, "hotline.server.web:application"]
    )


def worker(queue: Queue) -> Part:
    options = [f"--queues={queue}", f"--hostname={queue}@%h", *WORKER_OPTIONS[queue]]
    options += [f"--time-limit={LONGEST_JOB_SECONDS[queue]}", "--optimization=fair"]
    options += ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return Part(f"{queue} worker", [*CELERY, "worker", *options])


def workers(queues: Iterable[Queue] = Queue) -> list[Part]:
    """The model is prepared beside them: reports are taken while it downloads, or if it cannot."""
    model = Part("model", [sys.executable, "-m", "hotline", "prepare_model"], restart=False)
    chosen = list(queues)
    parts = [*([] if chosen == [Queue.QUICK] else [model]), *map(worker, chosen)]
    if Queue.QUICK in chosen:
        # A part of its own, since a worker does not restart a schedule that it has embedded.
        parts.append(Part("schedule", [*CELERY, "beat"]))
    return parts
