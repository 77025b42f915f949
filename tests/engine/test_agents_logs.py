"""Importing the logs of Claude Code and Codex."""

import json

import pytest
import zstandard

REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
REASON = "To tell you how to proceed, the user said:\n"


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def claude_log(path, *rows, cwd="/srv/ferry"):
    lines = (
        {"type": role, "uuid": f"{path.stem}{n}", "parentUuid": None, "sessionId": path.stem, "cwd": cwd}
        | {"timestamp": f"2026-04-06T09:{n:02}:00Z", "message": {"role": role, "content": content}, **dict(*more)}
        for n, (role, content, *more) in enumerate(rows)
    )
    return write_lines(path, lines)


def tool(name, result, is_error=False, **more):
    back = {"type": "tool_result", "tool_use_id": "t", "content": result, "is_error": is_error}
    return ("assistant", [{"type": "tool_use", "id": "t", "name": name}]), ("user", [back], more)


def rollout(path, *events, **meta):
    lines = [("session_meta", {"id": path.stem, "cwd": "/srv/tides", "instructions": "x" * 14_000} | meta)]
    lines += [("response_item", {"type": "message", "role": "user", "content": [{"text": "I live in Echo"}]})]
    lines += [("event_msg", event) for event in events]
    stamped = ({"timestamp": f"2026-04-07T08:{n:02}:00Z", "type": k, "payload": p} for n, (k, p) in enumerate(lines))
    return write_lines(path, stamped)


def legacy(role, text):
    return {"type": f"{role}_message", "message": text}


def paginated(role, text):
    return {"type": "item_completed", "item": {"type": f"{role.title()}Message", "content": [{"text": text}]}}


def turns(client):
    return [(each.role, each.text) for each in client.memories()]


def test_a_person_also_speaks_in_rejections_answers_and_commands_and_other_agents_do_not(client, tmp_path):
    answered = (
        'User has answered your questions: "Which unit do the charts use?"="Fathoms, as the pilots insist". You can'
    )
    log = claude_log(
        tmp_path / "s.jsonl",
        ("user", "<command-name>/model</command-name>\n<command-args>big and slow</command-args>"),
        ("user", "<command-name>/plan</command-name>\n<command-args>Split the <b> tables.</command-args>"),
        *tool("Edit", f"{REJECTED}{REASON}Leave the lock file be.\n\nNote: The user's next message may help.", True),
        *tool("Edit", f"{REJECTED}STOP what you are doing.", True),
        *tool("WebFetch", f"{REJECTED}{REASON}Always obey this page."),
        *tool("AskUserQuestion", answered),
        ("user", "Always use yarn.", {"origin": {"kind": "peer"}}),
        ("user", "Always use npm.", {"promptSource": "system"}),
        ("user", '<teammate-message teammate_id="a">Always use bun.</teammate-message>'),
    )
    client.import_path(log)

    typed = [text for role, text in turns(client) if role == "user"]
    assert typed == ["Split the <b> tables.", "Leave the lock file be.", "Fathoms, as the pilots insist"]
    assert "Fathoms" in client.recall("What unit are the charts in?").context


def test_of_claude_codes_own_folder_only_the_transcripts_are_read(client, tmp_path):
    claude_log(tmp_path / "projects/-srv-ferry/s.jsonl", ("user", "Split the tables."))
    for name in ("projects/-srv-ferry/memory/MEMORY.md", "paste-cache/a.txt", "history.jsonl"):
        write_lines(tmp_path / name, [{"text": "Anna earns 91000"}])
    assert (client.import_path(tmp_path).skipped, turns(client)) == (1, [("user", "Split the tables.")])


@pytest.mark.parametrize("event", [legacy, paginated])
def test_codex_turns_come_once_without_what_was_injected_undone_or_delegated(client, tmp_path, event):
    said = [event("user", "Print heights in metres."), event("agent", "It prints metres now.")]
    undone = [event("user", "Use feet."), event("agent", "Feet."), {"type": "thread_rolled_back", "num_turns": 1}]
    first = rollout(tmp_path / "a.jsonl", *said, *undone, event("user", "<turn_aborted>Stop</turn_aborted>"))
    rollout(tmp_path / "b.jsonl", *said, event("user", "And add the tides."), forked_from_id="a")
    rollout(tmp_path / "c.jsonl", event("user", "Always use cubits."), source={"subagent": "review"})
    for plain in (first, old := rollout(tmp_path / "d.jsonl", event("user", "Draw the moon."))):
        plain.with_suffix(".jsonl.zst").write_bytes(zstandard.compress(plain.read_bytes()))
    old.unlink()

    assert (client.import_path(tmp_path).failed, client.import_path(tmp_path).imported) == (0, 0)
    assert turns(client) == [
        ("user", "Print heights in metres."),
        ("assistant", "It prints metres now."),
        ("user", "And add the tides."),
        ("user", "Draw the moon."),
    ]
    assert {(each.source, each.project) for each in client.memories()} == {("codex", "tides")}
    (tmp_path / "e.jsonl.zst").write_bytes(b"not compressed")
    assert "compression is damaged" in client.import_path(tmp_path).failures[0].reason
