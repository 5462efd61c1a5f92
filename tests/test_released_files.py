"""Released vectors and records are never made again. Each format's data folders have a digest in tests/store."""

from pathlib import Path

import pytest

from tests.store.frozen import digest_of


@pytest.mark.parametrize(
    ("folder", "digest"),
    [
        ("vectors", "6ace133a4e488ab486f65c0a1d8e41a72296cd5490535cc70b036b1c5c038e50"),
        ("vectors/format-2", "98102e7043f1edf7912736f499a61acef9be38eb88187b9e246bce13e5f411c3"),
        ("vectors/format-3", "b27f3d2307c3e49c1aa108809b5835d4a353d5543f0342f459ce77828eb1786a"),
        ("fixtures/misreported", "f4ae646df9866f38cfad09fd2acc2ba6b7d2d9faeb5f1a30b0b23eb7fc85dfec"),
        ("fixtures/two-endings", "b616fc58d1e450c45d869fe1450befaeb48a96b6802c83182b5d0fb0cbd1620a"),
    ],
)
def test_they_are_the_bytes_that_were_released(folder, digest):
    assert digest_of((Path(__file__).parent / folder).iterdir()) == digest
