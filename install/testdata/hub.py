"""What a browser does at the hub whose address and token are the first two arguments."""

import json
import sys
import time
import urllib.request
import uuid

import websocket

hub, token = sys.argv[1:3]
headers = {"Authorization": "token " + token}
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(path, body=None, method=None):
    data = None if body is None else json.dumps(body).encode()
    with opener.open(urllib.request.Request(hub + path, data, headers, method=method), timeout=300) as response:
        return json.loads(response.read() or "null")


def log_in(name):
    call(f"/hub/api/users/{name}", {})
    call(f"/hub/api/users/{name}/server", {})
    for _ in range(600):
        server = call(f"/hub/api/users/{name}")["servers"].get("")
        if server is None:
            break
        if server["ready"]:
            return server["state"]["pid"]
        time.sleep(0.5)
    raise SystemExit(name + "'s server did not start")


def open_kernel(name):
    kernel = call(f"/user/{name}/api/kernels", {})["id"]
    return websocket.create_connection(
        f"ws{hub[4:]}/user/{name}/api/kernels/{kernel}/channels", header=headers, timeout=300, skip_utf8_validation=True
    )


def execute(channels, code):
    """Yields the messages that running the code brings."""
    request = uuid.uuid4().hex
    header = {"msg_id": request, "msg_type": "execute_request", "session": "tab", "version": "5.3"}
    content = {"code": code, "silent": False}
    channels.send(json.dumps({"channel": "shell", "header": header, "parent_header": {}, "metadata": {}, "content": content}))
    while True:
        message = json.loads(channels.recv())
        if message["parent_header"].get("msg_id") == request and message["content"].get("execution_state") == "idle":
            return
        yield message
