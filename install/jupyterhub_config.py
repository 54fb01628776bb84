"""JupyterHub for a class: each student gets the course and the kernel.

See docs/teaching.md. Students are the members of a Unix group.
"""

import os
import shutil

c = get_config()  # noqa: F821

evalnb = shutil.which(os.environ.get("EVALNB", "evalnb"))
if evalnb is None:
    raise SystemExit("evalnb is not on PATH; put it there, or its path in EVALNB")

# Passwords cross this port, so put a proxy with HTTPS in front of it.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.PAMAuthenticator.allowed_groups = {os.environ.get("EVALNB_STUDENTS", "students")}

# This runs as the student, so the notebooks are theirs. It never overwrites one.
# The kernel's sockets go in a private folder with a short path: over TCP any
# local user could read a student's output. The server holds the pipe "alive"
# open, so however it ends, the pipe's reader wakes and removes the folder.
start = """
set -e
"$0" course "$HOME/evalnb-notebooks"
JUPYTER_RUNTIME_DIR=$(mktemp -d /tmp/evalnb.XXXXXXXX)
export JUPYTER_RUNTIME_DIR
alive=$JUPYTER_RUNTIME_DIR/alive
mkfifo "$alive"
(
    trap '' HUP INT TERM
    { read -r _ <"$alive" || rm -rf "$JUPYTER_RUNTIME_DIR"; } >/dev/null 2>&1 &
)
exec jupyterhub-singleuser "$@" 9>"$alive"
"""
c.Spawner.cmd = ["sh", "-c", start, os.path.abspath(evalnb)]
c.Spawner.args = [
    "--KernelManager.transport=ipc",
    "--MappingKernelManager.default_kernel_name=evalnb",
    # An idle kernel is stopped after two hours, even if its tab is open.
    "--MappingKernelManager.cull_idle_timeout=7200",
    "--MappingKernelManager.cull_connected=True",
]
c.Spawner.default_url = "/lab/tree/evalnb-notebooks/00-tour.ipynb"
# The hub's parts talk over loopback. Without this they would send their tokens to the web proxy.
direct = [os.environ.get("no_proxy"), os.environ.get("NO_PROXY"), "127.0.0.1"]
if "*" not in direct:
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(filter(None, direct))

# These reach the students, beside the variables that JupyterHub passes on by default.
proxies = ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"]
c.Spawner.env_keep.extend(
    ["PATH", "LANG", "LC_ALL", "JUPYTER_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"]
    + proxies
    + [name.lower() for name in proxies]
    + [name for name in os.environ if name.startswith("EVALNB_")]
)
# A whole class logs in within the same minute.
c.Spawner.start_timeout = 300
c.Spawner.http_timeout = 300
