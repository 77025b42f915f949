"""The service in a thread of the test's process, where a start costs no imports and a test can shorten its limits."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import cache, lru_cache, partial
from types import SimpleNamespace
from unittest.mock import patch

import psutil

from support.service import Service
from whyso.model.settings import load_settings
from whyso.noticer import models, situations
from whyso.runtime import launcher, service_record
from whyso.service import __main__ as process
from whyso.service import server
from whyso.vectors.embedder import LocalEmbedder

_known, _embedders = {}, {}
_starting = threading.Lock()


class ThreadedService(Service):
    """Clients in this process find it and start it as they would a process. Other programs cannot."""

    def __init__(self, folder, **settings):
        self._serving = None
        super().__init__(folder, **settings)
        _known[self.home] = self

    def stop(self):
        if self._serving:
            serving, self._serving = self._serving, None
            self.parts.upkeep.make_way()
            serving.result(timeout=120)

    def _start(self):
        if self._serving:  # another client was first
            return service_record.ready_service(self.home)

        def create_app(parts, create=server.create_app):
            self.parts = parts
            return create(parts)

        thread = ThreadPoolExecutor(1, "service")
        with _starting, patch.object(server, "create_app", create_app):
            serving = thread.submit(process.serve, self.home, load_settings(self.home))
            thread.shutdown(wait=False)
            while not (record := service_record.ready_service(self.home)):
                for ended in wait([serving], timeout=0.01).done:
                    ended.result()
        self._serving = serving
        gc.unfreeze()  # or a stopped service would never be freed
        return record


@cache
def _shared(model, *arguments):
    """The real model, loaded once, and run once on each text."""
    loaded = model(*arguments)
    loaded._encode = lru_cache(1000)(loaded._encode)
    return loaded


def _shared_embedder(settings, onnx_file):
    key = str([(name, value) for name, value in settings if name.startswith("embedder_")])
    if key not in _embedders:
        loaded = _embedders[key] = LocalEmbedder(settings, onnx_file)
        loaded._embed_one = lru_cache(1000)(loaded._embed_one)
    return _embedders[key]


def standing_in_for_processes():
    spawn, pid_file = launcher._start, service_record.service_pid_file

    def start(home):
        return _known[home]._start() if home in _known else spawn(home)

    def this_process(home):
        return SimpleNamespace(process=psutil.Process) if home in _known else pid_file(home)

    patches = ExitStack()
    patches.enter_context(patch("whyso.engine.parts.LocalEmbedder", _shared_embedder))
    for module, name in ((models, "Encoder"), (models, "Relations"), (situations, "_Seeker")):
        patches.enter_context(patch.object(module, name, partial(_shared, getattr(module, name))))
    patches.enter_context(patch("whyso.engine.parts.warm_up"))  # the shared Neo4j keeps its plans
    patches.enter_context(patch.object(launcher, "_start", start))
    patches.enter_context(patch.object(service_record, "service_pid_file", this_process))
    return patches
