"""student.py HUB_URL TOKEN CODE: a student runs the code and walks away. Prints the output and what is cleaned up."""

import os
import signal
import sys
import time
from pathlib import Path

from hub import call, execute, log_in, open_kernel


def eventually(condition):
    for _ in range(300):
        if condition():
            return True
        time.sleep(0.2)
    return False


def socket_folder(server):
    variables = Path(f"/proc/{server}/environ").read_text().split("\0")
    folder = next(Path(v.split("=", 1)[1]) for v in variables if v.startswith("JUPYTER_RUNTIME_DIR="))
    assert folder.stat().st_mode & 0o777 == 0o700
    return folder


folder = socket_folder(log_in("ana"))
tab = open_kernel("ana")
for message in execute(tab, sys.argv[3]):
    print(message["content"].get("text") or message["content"].get("evalue", ""), end="")
print("\nculled with an open tab:", eventually(lambda: not call("/user/ana/api/kernels")))
assert folder.exists()
call("/hub/api/users/ana/server", method="DELETE")
print("folder gone after a stop:", eventually(lambda: not folder.exists()))

server = log_in("rui")
folder = socket_folder(server)
os.kill(server, signal.SIGKILL)
print("folder gone after a crash:", eventually(lambda: not folder.exists()))
