"""Steady intake and referrals, by a partner who repeats a call until it is answered."""

import hashlib
import threading
from contextlib import suppress

import httpx

from tests.factories import STORY
from tests.forwarding.receivers import SECRET
from tests.live_server import eventually, processed

REFER_EVERY = 4
PAUSE_SECONDS = 0.4
MOST_REPORTS = 400
TALLY = """
from django.db.models import Count
from hotline.reports.models import Case
for name in ("reports", "attachments"):
    print(*{count for count in Case.objects.annotate(n=Count(name)).values_list("n", flat=True)})
print(Case.objects.count())
"""


class Traffic:
    def __init__(self, server, receiver):
        self.server, self.receiver = server, receiver
        self.api = server.api("coordinator", "admin", "analyst")
        secret = server.folder / "secret"
        secret.write_text(SECRET)
        server.run("authority", "add", "hook", "--webhook", receiver.url, "--secret-file", secret)
        # By case number: the digest of its file, and the id of its referral.
        self.acknowledged, self.referrals = {}, {}
        self.refusals = set()
        self._ending, self._abandoned = threading.Event(), threading.Event()
        self._paused = threading.Lock()
        self._thread = threading.Thread(target=self._send, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._ending.set()
        self._abandoned.set()
        self._thread.join()

    def _send(self):
        for number in range(MOST_REPORTS):
            content, is_urgent = f"Archivo {number}".encode(), number % REFER_EVERY == 0
            case = self._insist(
                "reports/",
                data={"text": f"{STORY} ({number})", "danger_now": is_urgent},
                files={"files": ("nota.txt", content)},
                headers={"Idempotency-Key": str(number)},
            ).get("case")
            self.acknowledged[case] = hashlib.sha256(content).hexdigest()
            if is_urgent:
                referral = self._insist(f"cases/{case}/referrals/", json={"authority": "hook"})
                self.referrals[case] = referral.get("id")
            with self._paused:
                pass
            if self._ending.wait(PAUSE_SECONDS):
                return

    def _insist(self, path, **request):
        while not self._abandoned.is_set():
            with suppress(httpx.TransportError):
                answer = self.api.post(path, **request)
                if answer.is_success:
                    return answer.json()
                self.refusals.add(answer.status_code)
            self._abandoned.wait(PAUSE_SECONDS)
        return {}

    def flows(self):
        """Wait for two more reports to be acknowledged."""
        target = len(self.acknowledged) + 2
        eventually(lambda: len(self.acknowledged) >= target)

    def is_worked(self):
        """Wait for a new report to be processed.

        None is sent meanwhile: on a slow machine the urgent ones would go first for ever.
        """
        self.flows()
        with self._paused:
            processed(self.api, list(self.acknowledged)[-1])

    def assert_nothing_lost_or_doubled(self):
        self._ending.set()
        eventually(lambda: not self._thread.is_alive())
        for number, digest in self.acknowledged.items():
            case = processed(self.api, number)
            assert (case["processing"], bool(case["scores"])) == ("done", True)
            assert [file["sha256"] for file in case["attachments"]] == [digest]
        eventually(lambda: len(self.receiver.filings) >= len(self.referrals))
        filed = sorted(message["data"]["case"] for message in self.receiver.filings.values())
        assert filed == sorted(self.referrals)
        *each, cases = self.server.python(TALLY).splitlines()
        assert each == ["1", "1"]
        assert int(cases) == len(self.acknowledged)
        assert self.refusals <= {503}
        self.server.run("doctor")
