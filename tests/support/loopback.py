import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class LoopbackServer:
    """Subclasses define `answer(request)`."""

    def __init__(self):
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def handle_request(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                owner.answer(self)

            do_GET = do_POST = do_PUT = do_DELETE = handle_request  # noqa: N815

            def reply(self, status, body, headers=None):
                content = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in {
                    "Content-Type": "application/json",
                    "Content-Length": len(content),
                    **(headers or {}),
                }.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class EmbeddingEndpoint(LoopbackServer):
    """The real embedder behind OpenAI's protocol, with faults that a test can switch on."""

    def __init__(self, embedder):
        super().__init__()
        self._embedder = embedder
        self.texts = []
        self.keys = set()
        self.fails_on = lambda text: False
        self.transform = lambda vector: vector

    @property
    def settings(self):
        return {"embedder_base_url": f"{self.url}/v1", "embedder_model": "first-model"}

    def answer(self, request):
        texts = json.loads(request.body)["input"]
        self.texts += texts
        self.keys.add(request.headers["Authorization"])
        if any(map(self.fails_on, texts)):
            return request.reply(500, {"error": {"message": "out of order"}})
        vectors = self._embedder.embed_documents(texts).tolist()
        data = [{"object": "embedding", "index": n, "embedding": self.transform(v)} for n, v in enumerate(vectors)]
        return request.reply(200, {"object": "list", "model": "m", "data": data})
