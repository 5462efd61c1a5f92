"""The Wi-Fi between a phone and a laptop: it records all that passes, and can fall silent."""

import socket
import threading
from contextlib import suppress
from typing import Self


class Wiretap:
    def __init__(self, port: int) -> None:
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
        with suppress(OSError):
            while data := source.recv(2**16):
                records[number] += data
                if number >= self._first_heard:
                    sink.sendall(data)
        with suppress(OSError):
            if number >= self._first_heard:
                sink.shutdown(socket.SHUT_WR)
