"""A scripted model server on loopback, for the real SDK clients."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple


class Response(NamedTuple):
    body: str
    status: int = 200
    kind: str = "application/json"
    missing_bytes: int = 0
    """How much more is promised than is sent, as when a connection drops."""


def completion(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, **message}
    return _chat("chat.completion", message=message, finish_reason=finish_reason)


def chunks(deltas, finish_reason="stop"):
    deltas = [{"content": delta} if isinstance(delta, str) else delta for delta in deltas]
    choices = [{"delta": delta} for delta in [{"role": "assistant"}, *deltas]]
    if finish_reason:
        choices.append({"delta": {}, "finish_reason": finish_reason})
    return [_chat("chat.completion.chunk", **choice) for choice in choices]


def _chat(kind, **choice):
    choices = [{"index": 0, **choice}]
    return {"id": "c", "object": kind, "created": 0, "model": "m", "choices": choices}


def whole(data, status=200):
    return Response(json.dumps(data), status)


def streamed(events, missing_bytes=0):
    body = "".join(f"event: {e.get('type', 'message')}\ndata: {json.dumps(e)}\n\n" for e in events)
    return Response(body, kind="text/event-stream", missing_bytes=missing_bytes)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        response = self.server.responses.pop(0)
        body = response.body.encode()
        self.send_response(response.status)
        self.send_header("Content-Type", response.kind)
        self.send_header("Content-Length", str(len(body) + response.missing_bytes))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def serve(*responses):
    """A server with a `url` that gives these responses in turn, and keeps the `requests`."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.responses, server.requests = list(responses), []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
