"""The way between two machines: it records all that passes, and can be long, or fall silent."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import Self


class Wiretap:
    def __init__(self, port: int, delay: float = 0) -> None:
        self._delay = delay  # seconds, each way
        self._target, self._listener = ("127.0.0.1", port), socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.up, self.down = list[bytearray](), list[bytearray]()  # by connection
        self._first_heard = 0  # of the connections; those before it have been lost without a word

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def lose_all(self) -> None:
        self._first_heard = len(self.up)

    def _accept(self) -> None:
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                try:
                    far = socket.create_connection(self._target)
                except OSError:
                    near.close()
                    continue
                for ends, records in (((near, far), self.up), ((far, near), self.down)):
                    records.append(bytearray())
                    threading.Thread(target=self._copy, args=(*ends, records, len(records) - 1), daemon=True).start()

    def _copy(self, source: socket.socket, sink: socket.socket, records: list[bytearray], number: int) -> None:
        flights = SimpleQueue[tuple[float, bytes]]()
        threading.Thread(target=self._deliver, args=(flights, sink, number), daemon=True).start()
        connected = time.monotonic() + 2 * self._delay  # TCP's own handshake
        with suppress(OSError):
            while data := source.recv(2**16):
                records[number] += data
                flights.put((max(time.monotonic(), connected) + self._delay, data))
        flights.put((0, b""))

    def _deliver(self, flights: SimpleQueue[tuple[float, bytes]], sink: socket.socket, number: int) -> None:
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for arrival, data in iter(flights.get, (0, b"")):
                time.sleep(max(0, arrival - time.monotonic()))
                if number >= self._first_heard:
                    sink.sendall(data)
            if number >= self._first_heard:
                sink.shutdown(socket.SHUT_WR)
