"""A tiny MCP server on stdio. Its one tool gives a deployment's log of as many lines as are asked for."""

import json
import sys

ERROR = "ERROR: the migration add_totals could not lock the table orders"
TOOL = {
    "name": "log",
    "description": "The log of the last deployment",
    "inputSchema": {"type": "object", "properties": {"lines": {"type": "integer"}, "form": {"type": "string"}}},
}
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"


def log(lines):
    return "".join(f"{ERROR}\n" if n == lines // 2 else f"step {n} of the deployment is done\n" for n in range(lines))


def call(lines, form="text"):
    content = [{"type": "text", "text": log(lines)}]
    if form == "picture":
        content.append({"type": "image", "data": PIXEL, "mimeType": "image/png"})
    if form == "structured":
        return {"content": content, "structuredContent": {"log": log(lines).splitlines()}}
    return {"content": content}


def result(method, params):
    if method == "initialize":
        about = {"name": "deploy", "version": "1"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/call":
        return call(**params["arguments"])
    return {"tools": [TOOL]} if method == "tools/list" else {}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            answer = result(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": answer}), flush=True)
