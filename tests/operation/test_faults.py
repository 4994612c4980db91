"""Under steady intake, whatever dies, no acknowledged report is lost and none is doubled."""

import random
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest

from tests.factories import STORY
from tests.forwarding.receivers import WebhookReceiver
from tests.live_server import LiveServer, eventually
from tests.operation.traffic import Traffic

PARTS = ("granian", "beat", "--queues=quick", "--queues=text", "--queues=heavy")


@contextmanager
def busy_server(folder, **environment):
    with (
        WebhookReceiver() as receiver,
        LiveServer(folder, **environment) as server,
        Traffic(server, receiver) as traffic,
    ):
        traffic.is_worked()
        yield server, traffic
        traffic.assert_nothing_lost_or_doubled()


def find_part(server, word):
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.NoSuchProcess):
            if word in child.cmdline():
                return child
    return None


def kill_each_part(server, traffic):
    for word in PARTS:
        victim = find_part(server, word)
        victim.kill()
        eventually(lambda word=word, victim=victim: find_part(server, word) not in (None, victim))
        traffic.flows()


def kill_the_workers_children(server, traffic):
    """As the kernel does when memory runs out."""
    for word in PARTS[2:]:
        for child in find_part(server, word).children():
            child.kill()
    traffic.is_worked()


def kill_everything(server, traffic, pause):
    time.sleep(pause)
    server.kill()
    server.start()
    traffic.flows()


def assert_the_form_keeps_its_text(server):
    sent = {"data": {"text": STORY}, "files": {"files": ("nota.txt", b"hola")}, "timeout": 120}
    page = httpx.post(f"{server.url}/report/", **sent)
    assert "El disco del servidor está lleno o su almacenamiento no responde" in page.text
    assert STORY in page.text


def test_the_embedded_stack_survives_sigkill(tmp_path, encoder):
    with busy_server(tmp_path, AMPARO_ENCODER=encoder) as (server, traffic):
        kill_the_workers_children(server, traffic)
        kill_each_part(server, traffic)
        for message in server.home.glob("broker/*.msg"):
            message.unlink(missing_ok=True)
        traffic.flows()
        pauses = random.Random(0)
        for _ in range(2):
            kill_everything(server, traffic, pauses.uniform(0, 3))


def test_the_large_stack_survives_sigkill(tmp_path, at_scale, postgresql, redis, s3):
    with busy_server(tmp_path, **at_scale) as (server, traffic):
        kill_the_workers_children(server, traffic)
        kill_each_part(server, traffic)
        redis.kill()
        # Reports are taken without a broker, which then comes back empty.
        traffic.flows()
        redis.start()
        postgresql.kill()
        assert_the_form_keeps_its_text(server)
        postgresql.start()
        traffic.flows()


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("This needs the right to mount a small disk.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(path):
    with suppress(OSError), path.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(2**20))


def test_a_full_disk_refuses_reports_and_loses_none(small_disk, encoder):
    with busy_server(small_disk, AMPARO_ENCODER=encoder) as (server, traffic):
        fill(small_disk / "filler")
        eventually(lambda: 503 in traffic.refusals)
        assert_the_form_keeps_its_text(server)
        (small_disk / "filler").unlink()
        traffic.flows()
