"""The embedded broker: kombu's folder of messages, safe against one that is still being written."""

from contextlib import suppress
from queue import Empty
from typing import Any

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError:
            # kombu would end the worker. A message only wakes it, and the sweep sends another.
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
    cycle: Any
    # Celery then gives each child a pipe of its own. Otherwise they share one under a lock, and a
    # child that is killed while it waits takes the lock with it: the worker never works again.
    implements = filesystem.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        loop.call_repeatedly(self.polling_interval, self._deliver_waiting)

    def _deliver_waiting(self) -> None:
        with suppress(Empty):
            while True:
                self.cycle.get(self._deliver)
