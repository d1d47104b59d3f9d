"""Adds Askbook to `mkdocs build`, `mkdocs serve` and `mkdocs gh-deploy`. In mkdocs.yml:

hooks: [askbook_hook.py]
extra:
  askbook_args: [--language, de]  # Optional. These go to `askbook index`.
"""

import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.exceptions import PluginError
from mkdocs.plugins import event_priority

SCRIPT = "askbook.mjs"


def on_config(config):
    if SCRIPT not in map(str, config.extra_javascript):
        script = ExtraScriptValue(SCRIPT)
        script.type = "module"
        config.extra_javascript.append(script)


# Last, so that the index is of the site as other plugins leave it.
@event_priority(-100)
def on_post_build(config):
    project = Path(config.config_file_path).resolve().parent
    installs = (folder / "node_modules/askbook/dist" for folder in [project, *project.parents])
    code = next((folder for folder in installs if folder.is_dir()), None)
    node = shutil.which("node")
    if not code or not node:
        raise PluginError(f"Askbook needs Node and its npm package. Run `npm install` in {project}.")

    site = Path(config.site_dir)
    url = urlsplit(config.site_url or "")
    base = os.environ.get("BASE") or url.path or "/"
    about = [f"--title={config.site_name}", *([f"--site={url.scheme}://{url.netloc}"] if url.netloc else [])]
    arguments = [*about, *map(str, config.extra.get("askbook_args") or [])]
    index = [node, code / "cli/main.js", "index", site, "--out", site / "askbook", "--base-url", base, *arguments]
    if subprocess.run(index, cwd=project).returncode != 0:
        raise PluginError("Askbook could not index the site, for the reason above.")
    shutil.copytree(code, site / "askbook-code", dirs_exist_ok=True)
