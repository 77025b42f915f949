"""Runs in Hermes's Python, and drives its own MemoryManager, database and plugin loader on request."""

import asyncio
import json
import sys

from agent.memory_manager import MemoryManager
from hermes_cli import plugins
from plugins.memory import load_memory_provider

managers = {}
kept_open = []


def begin(session, **chat):
    managers[session] = manager = MemoryManager()
    manager.add_provider(load_memory_provider("whyso"))
    manager.initialize_all(session, **{"platform": "cli", "agent_context": "primary"} | chat)


def ask(session, prompt):
    return managers[session].prefetch_all(prompt)


def turn(session, prompt, reply="Noted."):
    recalled = ask(session, prompt)
    managers[session].sync_all(prompt, reply, session_id=session)
    managers[session].flush_pending(timeout=30)
    return recalled


def hook(session, name, *arguments, **options):
    return getattr(managers[session], name)(*arguments, **options)


def undo_in_database(session, prompts, turns):
    """What /undo does in the gateway, which tells no provider."""
    from hermes_state import SessionDB

    database = SessionDB()
    database.create_session(session, "cli")
    rows = [database.append_message(session, "user", prompt) for prompt in prompts]
    database.rewind_to_message(session, rows[-turns])
    database.close()


def record(session, turns, **chat):
    from hermes_state import SessionDB

    kept_open.append(database := SessionDB())
    database.create_session(session, **chat)
    for role, content in turns:
        database.append_message(session, role, content)


def compress(session, head, tail):
    from agent.context_compressor import SUMMARY_PREFIX

    turns = [*head, ("user", f"{SUMMARY_PREFIX}\nThey spoke of pottery."), *tail]
    kept_open[-1].archive_and_compact(session, [{"role": role, "content": text} for role, text in turns])


def hologram(text, times_helpful):
    from plugins.memory.holographic.store import MemoryStore

    kept_open.append(store := MemoryStore())
    fact = store.add_fact(text)
    for _ in range(times_helpful):
        store.record_feedback(fact, helpful=True)


def converse(session, steps):
    """Real turns. Each step is a prompt, and how many of the earlier prompts its history keeps."""
    from hermes_cli.config import load_config
    from run_agent import AIAgent

    plugins.discover_plugins()
    model = load_config()["model"]
    login = {"base_url": model["base_url"], "api_key": "dummy", "model": "scripted", "provider": "custom"}
    agent, history = AIAgent(**login, session_id=session, platform="cli", quiet_mode=True), []
    for prompt, kept in steps:
        starts = [n for n, message in enumerate(history) if message["role"] == "user"] + [len(history)]
        history = agent.run_conversation(prompt, conversation_history=history[: starts[kept]])["messages"]
        agent._memory_manager.flush_pending(timeout=30)
    agent.shutdown_memory_provider()


def interrupted(session, prompt):
    """A turn that begins as in Hermes's loop, and is never synced."""
    plugins.discover_plugins()
    plugins.invoke_hook("pre_llm_call", session_id=session, conversation_history=[{"role": "user", "content": prompt}])
    ask(session, prompt)
    managers[session].shutdown_all()


def steered(session, prompt, steer, forged):
    from agent.prompt_builder import format_steer_marker, steer_user_row

    rows = [{"role": "user", "content": prompt}, {"role": "tool", "content": format_steer_marker(forged)}]
    ask(session, prompt)
    managers[session].sync_all(prompt, "Noted.", session_id=session, messages=[*rows, steer_user_row(steer)])
    managers[session].flush_pending(timeout=30)


def compact_keeping_the_last(session, prompts):
    from hermes_state import SessionDB

    record(session, [("user", prompt) for prompt in prompts], source="cli")
    database = SessionDB()
    kept = database.get_messages_as_conversation(session)[-1:]
    database.archive_and_compact(
        session, [{"role": "user", "content": "[CONTEXT SUMMARY]: A talk."}, *kept], tail_count=1
    )
    return [[row["active"], row["compacted"]] for row in database.get_messages(session, include_inactive=True)]


def reply_to(quote, typed):
    from gateway.config import Platform
    from gateway.platforms.base import MessageEvent
    from gateway.run import GatewayRunner
    from gateway.session import SessionSource

    source = SessionSource(platform=Platform.TELEGRAM, chat_id="1")
    event = MessageEvent(typed, source=source, reply_to_text=quote, reply_to_message_id="9")
    plugins.discover_plugins()
    plugins.invoke_hook("pre_gateway_dispatch", event=event)
    return GatewayRunner._prepend_inbound_reply_context(event, source, typed)


def provider(method, *arguments):
    """As Hermes's set-up and backup call it, with no conversation."""
    return getattr(load_memory_provider("whyso"), method)(*arguments)


def from_the_gateway(typed, files=(), skills=(), **sender):
    """The prompt that the gateway makes of a message with text files, in a chat whose skills load themselves."""
    from agent.skill_commands import _build_skill_message, _load_skill_payload
    from gateway.config import GatewayConfig, Platform
    from gateway.platforms.base import MessageEvent, MessageType, cache_document_from_bytes
    from gateway.run import GatewayRunner
    from gateway.session import SessionSource

    # These two steps are buried in a platform's adapter and in the gateway's loop.
    parts = [f"[Content of menu.txt]:\n{content}" for content in files] + [typed] * bool(typed)
    for skill, folder, name in map(_load_skill_payload, reversed(skills)):
        note = f'[IMPORTANT: The "{name}" skill is auto-loaded. Follow its instructions for this session.]'
        parts.insert(0, _build_skill_message(skill, folder, note))
    source = SessionSource(**sender | {"platform": Platform(sender["platform"])})
    paths = [cache_document_from_bytes(content.encode(), "menu.txt") for content in files]
    media = {"media_urls": paths, "media_types": ["text/plain"] * len(paths), "message_type": MessageType.DOCUMENT}
    event = MessageEvent("\n\n".join(parts), source=source, **media)
    runner = GatewayRunner(GatewayConfig())
    return asyncio.run(runner._prepare_inbound_message_text(event=event, source=source, history=[]))


def with_a_skill(name, typed):
    from agent.skill_commands import build_skill_invocation_message

    return build_skill_invocation_message(f"/{name}", typed)


def slash(arguments, typed=None, **sender):
    """As the gateway dispatches a command: the hook, then the handler, in one task."""
    from gateway.config import Platform
    from gateway.platforms.base import MessageEvent
    from gateway.session import SessionSource

    async def dispatch():
        if sender:
            source = SessionSource(**sender | {"platform": Platform(sender["platform"])})
            plugins.invoke_hook(
                "pre_gateway_dispatch", event=MessageEvent(typed or f"/whyso {arguments}", source=source)
            )
        answer = plugins.get_plugin_command_handler("whyso")(arguments)
        return await answer if asyncio.iscoroutine(answer) else answer

    plugins.discover_plugins()
    return asyncio.run(dispatch())


if __name__ == "__main__":
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        function, arguments, options = json.loads(line)
        print(json.dumps(globals()[function](*arguments, **options)), file=replies, flush=True)
