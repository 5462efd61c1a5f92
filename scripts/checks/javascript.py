"""Lint the pages' scripts with ESLint's recommended rules. It is installed under `.venv/`, from npm."""

import shutil
import subprocess
import sys

from p2pspite.ui.web import read
from p2pspite.ui.web.live.server import FILES
from p2pspite.ui.web.shared_page import SCRIPTS, joined_script
from scripts.setup.environment import ROOT

CANNOT_RUN = 77
PLACE = ROOT / ".venv" / "eslint"
PACKAGES = ("eslint@9", "@eslint/js@9", "globals@16")
CONFIG = """
import js from "@eslint/js";
import globals from "globals";
export default [js.configs.recommended, { languageOptions: { globals: globals.browser } }];
"""

if not (npm := shutil.which("npm")):
    print("SKIPPED: the JavaScript was not linted. That needs npm.")
    sys.exit(CANNOT_RUN)
linted = {name: read(name) for name in FILES if name.endswith(".js")}
web = ROOT / "p2pspite" / "ui" / "web"
if strays := {path.relative_to(web).as_posix() for path in web.rglob("*.js")} - {*linted, *SCRIPTS}:
    sys.exit(f"No page has {', '.join(sorted(strays))}.")
shutil.rmtree(PLACE / "pages", ignore_errors=True)
(PLACE / "pages" / "live").mkdir(parents=True)
for name, text in (linted | {"shared-page.js": joined_script()}).items():  # joined, as on the page
    (PLACE / "pages" / name).write_text(text, encoding="utf-8")
(PLACE / "eslint.config.mjs").write_text(CONFIG, encoding="utf-8")
subprocess.run([npm, "install", "--silent", "--no-audit", "--prefix", PLACE, *PACKAGES], check=True)
sys.exit(subprocess.run([npm, "exec", "--", "eslint", "--max-warnings=0", "pages"], cwd=PLACE).returncode)
