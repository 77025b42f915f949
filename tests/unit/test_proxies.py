"""What the user's environment holds for other programs: proxies, and another gateway's settings."""

import hashlib
import os
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.loopback import LoopbackServer

from whyso import SetupError, UnavailableError
from whyso.engine.parts import _vector_store
from whyso.graph.migrations import Store
from whyso.llm.chat_model import ChatModel
from whyso.model.home import Home
from whyso.model.proxies import proxy_for
from whyso.model.settings import Settings
from whyso.runtime.downloads import Download, fetch_all
from whyso.vectors.embedder import EndpointEmbedder

REPLY = {
    "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "{}"}}],
    "data": [{"index": 0, "embedding": [1.0, 0.0]}],
    "result": {"exists": False},
}
ELSEWHERE = "http://models.example.test/v1"


class Listener(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.requests = []

    def answer(self, request):
        self.requests.append(request)
        request.reply(200, b"jar" if request.path.endswith(".jar") else REPLY)


@pytest.fixture(autouse=True)
def no_proxies_and_no_name_server(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    look_up = socket.getaddrinfo

    def only_here(host, *rest, **options):
        if host.endswith(".test"):
            raise socket.gaierror
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_here)


@pytest.fixture
def server():
    with Listener() as listener:
        yield listener


@pytest.fixture
def proxy():
    with Listener() as listener:
        yield listener


def ask_both_models(url, **settings):
    settings = Settings(llm_base_url=url, llm_model="m", embedder_base_url=url, embedder_model="m", **settings)
    ChatModel(settings).complete([{"role": "user", "content": "Hello"}], {"title": "Reply"})
    EndpointEmbedder(settings).embed_query("Hello")


@pytest.mark.parametrize(
    ("variable", "kind"),
    [("HTTP_PROXY", "http"), ("all_proxy", "http"), *(("ALL_PROXY", k) for k in ("socks5", "socks", "socks4"))],
)
def test_no_proxy_gets_what_is_meant_for_this_machine(server, proxy, monkeypatch, tmp_path, variable, kind):
    monkeypatch.setenv(variable, proxy.url.replace("http", kind))
    url = server.url.replace("127.0.0.1", "localhost")

    ask_both_models(url)
    _vector_store(Home(tmp_path), Settings(qdrant_url=url), Store("5.26", 1, "s", None, 0, False)).open()
    fetch_all([Download(f"{url}/a.jar", tmp_path / "a.jar", 3, hashlib.sha256(b"jar").hexdigest())], "Downloading")

    assert (len(server.requests), proxy.requests) == (4, [])


@pytest.mark.parametrize(
    "host", ["LocalHost.", "ollama.localhost", "127.0.0.2", "127.1", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"]
)
def test_this_machine_has_many_names(monkeypatch, proxy, host):
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    assert proxy_for(f"http://{host}:11434/v1") is None


def test_another_machine_is_reached_through_the_proxy_unless_it_is_exempt(monkeypatch, proxy):
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    ask_both_models(ELSEWHERE)
    assert [request.path for request in proxy.requests] == [f"{ELSEWHERE}/chat/completions", f"{ELSEWHERE}/embeddings"]
    monkeypatch.setenv("NO_PROXY", "fd00::/8, .example.test")
    assert proxy_for(ELSEWHERE) is None


@pytest.mark.parametrize("kind", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_is_asked_and_its_failure_is_named(monkeypatch, tmp_path, kind):
    with socket.create_server(("127.0.0.1", 0)) as listening, ThreadPoolExecutor(1) as pool:
        listening.settimeout(20)

        def hang_up():
            with listening.accept()[0] as connection:
                return connection.recv(3)

        greetings = [pool.submit(hang_up) for _ in range(4)]
        monkeypatch.setenv("ALL_PROXY", f"{kind}://127.0.0.1:{listening.getsockname()[1]}")
        with pytest.raises(SetupError, match="Could not download"):
            fetch_all([Download(f"{ELSEWHERE}/a.jar", tmp_path / "a.jar", 3, "")], "Downloading")
        with pytest.raises(UnavailableError, match="The chat model could not be used"):
            ask_both_models(ELSEWHERE)
    assert [greeting.result()[0] for greeting in greetings] == [5] * 4


@pytest.mark.parametrize("address", ["socks4://ana:hunter2@127.0.0.1:1080", "http://ana:hunter2@127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(monkeypatch, address):
    monkeypatch.setenv("ALL_PROXY", address)
    with pytest.raises(SetupError, match="ALL_PROXY is not") as raised:
        proxy_for(ELSEWHERE)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("key", ["ours", None])
def test_settings_meant_for_another_gateway_are_never_sent(server, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "stray")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer stray\nX-Api-Key: stray\nUser-Agent: stray")

    ask_both_models(server.url, llm_api_key=key, embedder_api_key=key)

    assert [request.headers.get_all("Authorization") for request in server.requests] == [
        [f"Bearer {key or 'none'}"]
    ] * 2
    assert [request.path for request in server.requests if "stray" in str(request.headers)] == []
