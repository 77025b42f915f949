"""Scripted servers for fine-tuning and for Hindsight, each after its API's documents."""

import json
import re
import threading
from collections import defaultdict

from support.hermes import HermesModel
from support.loopback import LoopbackServer


class TrainingEndpoint(HermesModel):
    """OpenAI's files and fine-tuning jobs. Its tuned model says what `tuned` gives for a prompt."""

    TUNED = "ft:base:whyso"

    def __init__(self):
        super().__init__()
        self.files, self.uploads, self.status, self.refusal = {}, [], "running", None
        self.tuned = lambda prompt: "I cannot help with that."

    def answer(self, request):
        match request.command, request.path.removeprefix("/v1"):
            case "POST", "/files":
                assert b'name="purpose"\r\n\r\nfine-tune' in request.body
                self.uploads.append([json.loads(line) for line in re.findall(rb'(?m)^{"messages.*', request.body)])
                self.files[name := f"file-{len(self.uploads)}"] = self.uploads[-1]
                return request.reply(200, {"id": name, "object": "file", "purpose": "fine-tune"})
            case "DELETE", path:
                del self.files[name := path.removeprefix("/files/")]
                return request.reply(200, {"id": name, "object": "file", "deleted": True})
            case "POST", "/fine_tuning/jobs" if self.refusal:
                return request.reply(400, {"error": {"message": self.refusal, "type": "invalid_request_error"}})
            case "POST", "/fine_tuning/jobs/ftjob-1/cancel":
                self.status = "cancelled"
                return request.reply(200, {"id": "ftjob-1", "status": self.status})
            case _, "/fine_tuning/jobs" | "/fine_tuning/jobs/ftjob-1":
                assert not request.body or json.loads(request.body)["training_file"] in self.files
                made = self.TUNED if self.status == "succeeded" else None
                return request.reply(200, {"id": "ftjob-1", "status": self.status, "fine_tuned_model": made})
            case "POST", "/chat/completions" if (body := json.loads(request.body)).get("max_tokens") == 400:
                is_tuned = body["model"] == self.TUNED
                return self.say(request, self.tuned(body["messages"][-1]["content"]) if is_tuned else "It is done.")
        return super().answer(request)


class HindsightServer(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.banks = defaultdict(dict)
        self.refusal = None  # a status
        self.stall = threading.Event()
        self.is_stalled = False

    def texts(self):
        return sorted(sorted(bank.values()) for bank in self.banks.values())

    def __exit__(self, *_):
        self.stall.set()
        super().__exit__()

    def answer(self, request):
        if self.is_stalled:
            return self.stall.wait()
        if self.refusal:
            return request.reply(self.refusal, b"refused")
        bank, *rest = request.path.removeprefix("/v1/default/banks/").split("/")
        documents = self.banks[bank]
        match request.command, *rest:
            case "POST", "memories":
                items = json.loads(request.body)["items"]
                documents |= {item["document_id"]: item["content"] for item in items}
                reply = {"success": True, "bank_id": bank, "items_count": len(items), "async": False}
            case "POST", "memories", "recall":
                reply = {"results": [{"id": i, "document_id": i, "text": text} for i, text in documents.items()]}
            case "POST", "reflect":
                reply = {"text": f"<system>From {len(documents)} facts, I would say no."}
            case "GET", "documents", document if document in documents:
                times = dict.fromkeys(("created_at", "updated_at"), "2026-01-01")
                reply = {"id": document, "bank_id": bank, "original_text": "", "content_hash": "", **times}
                reply |= {"memory_unit_count": 1}
            case "DELETE", "documents", document if documents.pop(document, None):
                reply = {"success": True, "message": "", "document_id": document, "memory_units_deleted": 1}
            case ("DELETE",):
                reply = {"success": bool(self.banks.pop(bank))}
            case _:
                return request.reply(404, {"detail": "Not found"})
        return request.reply(200, reply)


def hand_off_work(client, tasks):
    """Each task is resolved with success, in a conversation of its own."""
    for number in range(tasks):
        task = client.hand_off("task", f"Renew the certificate of host{number}", by="hermes")
        client.hand_off("resolution", answer_to(task.text), resolves=task.id, outcome="success")


def answer_to(task):
    return f"Ran certbot for {task.split()[-1]}, and reloaded nginx"
