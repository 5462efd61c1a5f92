"""Compiles the catalogues into the wheel. A checkout reads its .po files instead, so they are never out of date."""

import tempfile
from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Catalogues(BuildHookInterface):  # type: ignore[type-arg]  # its parameters differ by version
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        if version == "editable":
            build_data["dependencies"].append("babel>=2.16")
            return
        for source in Path(self.root).glob("p2pspite/locale/*/LC_MESSAGES/*.po"):
            compiled = Path(self._folder.name, f"{source.parts[-3]}.mo")
            with source.open("rb") as text, compiled.open("wb") as binary:
                write_mo(binary, read_po(text, abort_invalid=True))
            build_data["force_include"][str(compiled)] = source.relative_to(self.root).with_suffix(".mo").as_posix()

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
