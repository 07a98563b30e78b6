"""An OpenAI-compatible server on 127.0.0.1, which can fail in every way that real ones do.

    with Loopback(lambda request: '{"plan": []}') as server:
        LLMPolicy("stub", base_url=server.url)

The function gets each `Request`, on the connection's own thread, and returns the model's text or a `Reply`.
"""

import json
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

NOTES = dict.fromkeys(["goal", "hypothesis", "progress", "next_checkpoint", "collaboration_need"], "")


class Request(NamedTuple):
    number: int  # from 0, in order of arrival
    path: str
    headers: dict
    body: dict

    @property
    def system(self):
        content = self.body["messages"][0]["content"]
        return content if isinstance(content, str) else content[0]["text"]

    @property
    def user(self):
        return self.body["messages"][1]["content"]

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]


class Reply(NamedTuple):
    status: int | None  # None hangs up without a word
    body: object = ""
    headers: tuple = ()


HANG_UP = Reply(None)


def completion(text, finish_reason="stop", refusal=None, usage=None):
    choice = {"index": 0, "finish_reason": finish_reason}
    choice["message"] = {"role": "assistant", "content": text, "refusal": refusal}
    return Reply(
        200, {"id": "c", "object": "chat.completion", "model": "stub-1", "choices": [choice], "usage": usage}
    )


def error(status, message="it failed", type="error", code=None, headers=()):
    return Reply(status, {"error": {"message": message, "type": type, "code": code}}, headers)


def plan(*actions, **notes):
    return json.dumps({"research_state": NOTES | {"evidence_ids": []} | notes, "plan": actions})


def wander(request):
    """A valid plan that depends on the prompt alone."""
    dice = zlib.crc32(request.user.encode())
    walk = [
        {"verb": "move", "direction": ("north", "east", "south", "west")[dice >> 2 * i & 3]} for i in range(3)
    ]
    return plan(*walk, {"verb": "harvest", "amount": 0.3}, goal=f"roam {dice}")


class Loopback(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, respond=wander, latency=0.0, keeps_requests=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.latency, self.keeps_requests = respond, latency, keeps_requests
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.spans = [], []  # a span is when a request came and when its answer left
        self.calls = self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, path, headers, body):
        start = time.monotonic()
        with self.lock:
            request = Request(self.calls, path, headers, body)
            self.requests += [request] * self.keeps_requests
            self.calls += 1
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            time.sleep(self.latency)
            reply = self.respond(request)
        finally:
            with self.lock:
                self.in_flight -= 1
                self.spans.append((start, time.monotonic()))
        if isinstance(reply, Reply):
            return reply
        tokens = {
            "prompt_tokens": len(request.system + request.user) // 4,
            "completion_tokens": len(reply) // 4,
        }
        return completion(reply, usage=tokens | {"total_tokens": sum(tokens.values())})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # the client timed out or was killed
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = self.server.answer(
            self.path, {key.lower(): value for key, value in self.headers.items()}, body
        )
        if reply.status is None:
            self.close_connection = True
            return
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for header in (("content-type", "application/json"), ("content-length", len(data)), *reply.headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
