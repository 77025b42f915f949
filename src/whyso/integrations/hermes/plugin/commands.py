"""/whyso in a chat. This is the only code in the plugin that reads the owner's token, and no tool reaches it."""

import asyncio
import re
import sys
import threading
from collections.abc import Awaitable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from whyso.hosts.hermes_spaces import Audience, audience_of, profile_in
from whyso.hosts.off_the_record import OffTheRecord
from whyso.integrations.service_link import WhysoDownError, WhysoRefusedError

from .link import FOLDER, Link

USAGE = (
    "review | approve TOKEN [--both] | reject TOKEN | undo ID | why ID-or-question | ask QUESTION"
    " | loops | react [TOKEN] REACTION | compile | lint | pause | resume | status"
)
_SECONDS = 10
_MODEL_SECONDS = 150
_WIKI_SECONDS = 900
_MOST_LISTED = 10
_REACTIONS = "useful | too mechanical | wrong | not now"
_QUESTIONS = {
    "contest": "These conflict.",
    "weak_source": "A weaker source contradicts a belief.",
    "promotion": "This has been said again and again. Make it permanent?",
    "insight": "A model inferred this. Is it true?",
}

# The gateway handles each message in a task of its own, and gives a command's handler nothing but its arguments.
_sender: ContextVar[dict[str, Any] | None] = ContextVar("whyso_sender", default=None)
_gateway_seen = threading.Event()


class CommandError(Exception):
    pass


def note_sender(event: Any = None, **_: Any) -> None:
    _gateway_seen.set()
    source = event.source
    chat = {key: getattr(source, key, None) for key in ("user_id", "user_id_alt", "chat_id", "chat_type", "thread_id")}
    chat |= {
        "platform": getattr(source.platform, "value", source.platform),
        "profile": getattr(source, "profile", None),
    }
    typed = re.fullmatch(r"(?is)\s*/whyso(?:@\S+)?(\s.*)?", event.text or "")
    is_a_persons = typed and not getattr(source, "is_bot", False) and not getattr(event, "internal", False)
    _sender.set(chat | {"typed": _words(typed[1] or "")} if typed and is_a_persons else None)


def slash_command(arguments: str) -> str | Awaitable[str]:
    chat = _sender.get() or {}
    if _is_gateway() and chat.pop("typed", None) != _words(arguments):  # so each message counts once
        return "/whyso works only when a person types it."
    if _is_gateway() and _words(arguments.lower())[:1] in (["ask"], ["compile"], ["lint"]):
        return asyncio.to_thread(_answer, chat, arguments)  # Hermes 0.19 calls us on the loop that every chat shares
    return _answer(chat, arguments)


def _answer(chat: dict[str, Any], arguments: str) -> str:
    link = Link(_home_of(chat.get("profile")))
    try:
        return run_command(link, audience_for(link, chat), arguments)
    except CommandError as error:
        return str(error)
    finally:
        link.close()


def _home_of(profile: str | None) -> Path | None:
    home = FOLDER.parent.parent
    root = home.parent.parent if profile_in(home) != "default" else home
    return None if not profile else root if profile == "default" else root / "profiles" / profile


def audience_for(link: Link, chat: dict[str, Any]) -> Audience:
    return audience_of(chat, chat.get("profile") or profile_in(link.folder.parent.parent), link.options["owners"])


def run_command(link: Link, audience: Audience, arguments: str) -> str:
    verb, _, rest = " ".join(arguments.split()).partition(" ")
    try:
        match verb.lower():
            case "review":
                return review(link, audience) or "Nothing needs your word."
            case "approve" | "reject" if rest:
                return _decide(link, audience, verb.lower(), rest.split())
            case "undo" | "why" | "ask" | "react" if rest:
                return {"undo": _undo, "why": _why, "ask": _ask, "react": _react}[verb.lower()](link, audience, rest)
            case "compile" | "lint":
                return _tend_wiki(link, audience, verb.lower(), rest)
            case "pause" | "resume":
                return _switch(link, audience, verb.lower())
            case "loops" | "status":
                return (_loops if verb.lower() == "loops" else _status)(link, audience)
    except (WhysoDownError, WhysoRefusedError) as error:
        is_private = isinstance(error, WhysoDownError) and not audience.is_owner_alone
        raise CommandError("whyso is unavailable for the moment." if is_private else str(error)) from error
    raise CommandError(f"Usage: /whyso {USAGE}")


def digest(link: Link, audience: Audience) -> str:
    """Empty when there is nothing to tell."""
    parts = [f"whyso needs your word:\n{items}"] if (items := review(link, audience)) else []
    told = link.post("/v1/digest", {"space": audience.space}, _SECONDS, caller="owner")
    for change in told["changes"]:
        what = f'"{_plain(change["replaced_by"])}" replaced' if change["replaced_by"] else "An agent forgot"
        parts.append(f'{what} "{_plain(change["text"])}".\n  /whyso undo {change["id"]} brings it back')
    if thought := told["thought"]:
        lines = [f"A thought: {_plain(thought['text'], 600)}", *map(_cited, thought["sources"])]
        parts.append("\n".join([*lines, f"  /whyso react {thought['id'][:10]} {_REACTIONS}"]))
    return "\n\n".join(parts)


def review(link: Link, audience: Audience) -> str:
    """Empty when there is nothing to review."""
    caller = "owner" if audience.is_owner_alone else "agent"  # only the owner is shown the journal's claims
    found = link.get("/v1/review", _SECONDS, caller, space=audience.space)
    items, lines = found["items"], []
    for item in items[:_MOST_LISTED]:
        lines.append(_QUESTIONS.get(item["kind"], ""))
        for verb, fact in (("approve", item["proposal"]), ("reject", item["against"])):
            if fact:
                said = f"{fact['authority']}, {(fact['valid_from'] or 'undated')[:10]}"
                lines.append(f'  /whyso {verb} {item["token"]} keeps "{_plain(fact["text"])}" ({said})')
    if len(items) > _MOST_LISTED:
        lines.append(f"And {len(items) - _MOST_LISTED} more.")
    for claim in found["claims"][:_MOST_LISTED]:
        lines.append("A model thought this while wandering. Should it be remembered?")
        lines += [f'  /whyso approve {claim["token"]} keeps "{_plain(claim["text"])}"', *map(_cited, claim["sources"])]
    for edit in found["edits"][:_MOST_LISTED]:
        lines.append(f"This was added to the page {_plain(edit['where'])}. Is it your word?")
        lines.append(f'  /whyso approve {edit["token"]} keeps "{_plain(edit["text"], 2000)}"')
    lines += ["whyso has found a way to recall better. `whyso review` in a terminal shows it."] * bool(found["tunings"])
    if found["secrets"]:
        lines.append(
            f"Memories with a secret in them: {len(found['secrets'])}. `whyso review` in a terminal lists them."
        )
    return "\n".join(lines)


def _switch(link: Link, audience: Audience, verb: str) -> str:
    if not audience.is_owner:
        raise CommandError(f"Only the owner may {verb}. `whyso hermes install --owner PLATFORM:ID` says who that is.")
    return OffTheRecord(link.home).switch(is_off=verb == "pause").replace("`whyso resume`", "/whyso resume")


def _undo(link: Link, audience: Audience, item: str) -> str:
    if not audience.is_owner:
        raise CommandError("Only the owner may undo. `whyso hermes install --owner PLATFORM:ID` says who that is.")
    link.post("/v1/undo", {"space": audience.owners_space, "id": item}, _SECONDS, caller="owner")
    return "Undone."


def _why(link: Link, audience: Audience, about: str) -> str:
    call = {"space": audience.space, "name": "whyso_why", "arguments": {"about": about}}
    lines = link.post("/v1/tools/call", call, _SECONDS)["text"].splitlines()
    return "\n".join(lines[1:-1] or lines)  # the frame is for a model


def _loops(link: Link, audience: Audience) -> str:
    if not audience.is_owner_alone:
        raise CommandError("Only the owner may see what is unfinished, and only in private.")
    found = link.get("/v1/loops", _SECONDS, "owner", space=audience.space)
    lines = [f'Unfinished: "{_plain(each["text"])}"' for each in found["open"]]
    lines += [f'Brought up: "{_plain(each["text"])}" [{each["token"]}]' for each in found["spoken"][:_MOST_LISTED]]
    return "\n".join(lines + [f"/whyso react TOKEN {_REACTIONS}"] * bool(found["spoken"])) or "Nothing is unfinished."


def _react(link: Link, audience: Audience, words: str) -> str:
    if not audience.is_owner:
        raise CommandError("Only the owner may react. `whyso hermes install --owner PLATFORM:ID` says who that is.")
    token = re.search(r"\bt_\w+", words)
    reaction = " ".join(_words(words.replace(token[0], "") if token else words))
    request = {"space": audience.owners_space, "token": token and token[0], "reaction": reaction}
    receipt = link.post("/v1/react", request, _SECONDS, caller="owner")["receipt"]
    return f"Noted. /whyso undo {receipt[:12]} takes it back."


def _ask(link: Link, audience: Audience, words: str) -> str:
    question, files = re.subn(r"\s*[-–—]+file-back\b", "", words)  # Hermes rewrites dashes
    request = {"space": audience.space, "question": question, "file_back": bool(files)}
    answer = link.post("/v1/ask", request, _MODEL_SECONDS, "owner" if files and audience.is_owner else "agent")
    lines = [_plain(answer["text"], 4000), *map(_cited, answer["citations"])]
    lines += [f"Filed as {_plain(answer['filed'])}."] if answer["filed"] else []
    return "\n".join(lines + (answer["warnings"] if audience.is_owner_alone else []))


def _tend_wiki(link: Link, audience: Audience, verb: str, options: str) -> str:
    if not audience.is_owner_alone:
        raise CommandError(f"Only the owner may {verb} the wiki, and only in private.")
    option = "dry_run" if verb == "compile" else "structural_only"
    if _words(options) not in ([], option.split("_")):
        raise CommandError(f"Usage: /whyso {verb} [--{option.replace('_', '-')}]")
    done = link.post(f"/v1/wiki/{verb}", {"space": audience.space, option: bool(options)}, _WIKI_SECONDS, "owner")
    if verb == "compile":
        pages = f"{len(done['written'])} written, {len(done['removed'])} removed, {done['unchanged']} unchanged"
        return "\n".join([f"{'A dry run. ' * bool(options)}Pages in {done['folder']}: {pages}.", *done["warnings"]])
    lines = [f"  {each['severity']}: {_plain(each['page'])}: {_plain(each['message'])}" for each in done["findings"]]
    summary = f"Pages: {done['pages']}. Errors: {done['errors']}. Warnings: {len(lines) - done['errors']}."
    return "\n".join([summary, *lines[:_MOST_LISTED]])


def _cited(item: dict[str, Any]) -> str:
    said = f"{(item['at'] or 'undated')[:10]}, {_plain(item['by'])}"
    note = item["note"] or (item["status"] if item["status"] != "active" else "")
    return f'  {said}: "{_plain(item["text"])}" [{item["short_id"]}]{f" ({_plain(note)})" if note else ""}'


def _decide(link: Link, audience: Audience, verb: str, words: list[str]) -> str:
    if not audience.is_owner:
        raise CommandError(f"Only the owner may {verb}. `whyso hermes install --owner PLATFORM:ID` says who that is.")
    both = {"both": True} if verb == "approve" and "--both" in words else {}
    request = {"token": next((word for word in words if word != "--both"), ""), **both}
    # A token from the digest is the owner's own, wherever it is typed.
    is_here = request["token"] in {
        item["token"] for item in link.get("/v1/review", _SECONDS, space=audience.space)["items"]
    }
    space = audience.space if is_here else audience.owners_space
    decision = link.post(f"/v1/{verb}", request | {"space": space}, _SECONDS, caller="owner")
    done = (
        "That was already done."
        if decision["outcome"] != "applied"
        else "Approved."
        if verb == "approve"
        else "Rejected."
    )
    changes = [f'  {fact["status"]}: "{_plain(fact["text"])}"' for fact in decision["changed"]]
    return "\n".join([done, *(changes if space == audience.space else ())])


def _status(link: Link, audience: Audience) -> str:
    state = link.get("/v1/status", _SECONDS, space=audience.space)
    lines = [f"whyso {state['version']}: {state['memories']} memories and {state['facts']} facts in {audience.space}."]
    lines += ["It is paused, and stores nothing."] * link.is_paused
    if audience.person and not audience.is_owner:
        lines.append(f"You are {audience.person}, which is not the owner's id.")
    if audience.is_owner_alone:
        lines += [f"{state['pending']} pending.", *(problem["message"] for problem in state["problems"])]
    return "\n".join(lines)


def _is_gateway() -> bool:
    runner = getattr(sys.modules.get("gateway.run"), "_gateway_runner_ref", None)
    return _gateway_seen.is_set() or (runner is not None and runner() is not None)


def _words(text: str) -> list[str]:
    """Without dashes, which Hermes rewrites."""
    return re.findall(r"\w+", text)


def _plain(text: str, longest: int = 200) -> str:
    """Stored text must not drive a terminal, or have Hermes attach a file."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).replace("MEDIA:", "media ")[:longest]
