"""What "evalnb lab" gives JupyterLab as its configuration, with a JSON file of the same name."""

import json
import signal
from pathlib import Path

from jupyter_server.serverapp import ServerApp

c = get_config()  # noqa: F821

# Jupyter takes a setting under several classes' names, and some beat even the command line:
# c.NotebookApp.ip beats --ip. So ours replaces the user's under whichever name they gave it.
ours = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
settings = {**ours["ServerApp"], **ours["IdentityProvider"]}
for section, theirs in ServerApp.instance().config.items():
    if section.endswith(("App", "IdentityProvider", "ContentsManager")):
        for name in settings.keys() & theirs.keys():
            c[section][name] = settings[name]

# A closing terminal hangs up on the server too, which would die with its token still on disk.
# It waits instead for evalnb to stop it. A handler, unlike SIG_IGN, is not passed on to children.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
    signal.signal(signal.SIGHUP, lambda *_: None)
