from dataclasses import replace
from pathlib import Path

import pytest

from p2pspite.store import files, seed_file
from p2pspite.store.errors import BadSeedFile
from p2pspite.store.seed_file import Companion, Endpoint, SeatState

FIXTURES = Path(__file__).parents[1] / "fixtures"
PLAIN = SeatState(Endpoint("guest", "127.0.0.1", 21104), 3, b"s" * 32, b"mark", resigning=True)
FULL = replace(PLAIN, endpoint=Endpoint("host", watchers=True, locked=True), counters=(1, 0, 7), delivered=(2,))


def start_of(version):
    return b"p2pspite-seed" + version.to_bytes(2)


@pytest.mark.parametrize("state", [PLAIN, FULL], ids=["what version 1 can say", "more"])
def test_a_seed_file_is_always_written_in_version_3_and_comes_back_as_it_was(state):
    data = seed_file.encode(state)
    assert files.checked(data).startswith(start_of(3)) and seed_file.decode(data, Path()) == state


def test_a_seed_file_keeps_whose_seat_it_is():
    state = replace(PLAIN, endpoint=replace(PLAIN.endpoint, companion=Companion("phone", bytes(8))))
    assert seed_file.decode(seed_file.encode(state), Path()) == state


def test_a_seed_file_of_version_1_is_read_and_loses_nothing_when_it_is_written_again():
    paths = sorted((FIXTURES / "format-1").rglob("*.seed"))
    assert paths and all(files.checked(path.read_bytes()).startswith(start_of(1)) for path in paths)
    for state in map(seed_file.load, paths):
        assert state.mark and (state.stage, state.counters, state.endpoint.watchers) == ("playing", (), False)
        assert seed_file.decode(seed_file.encode(state), Path()) == state


@pytest.mark.parametrize(("version", "why"), [(1, "damaged"), (4, "newer")])
def test_a_later_version_is_told_apart_from_damage(version, why):
    content = files.checked(seed_file.encode(PLAIN)).replace(start_of(3), start_of(version))
    with pytest.raises(BadSeedFile) as refused:
        seed_file.decode(files.with_checksum(content), Path())
    assert refused.value.why == why
