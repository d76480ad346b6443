"""Writes scripted conversations in the format of any agent, and of each storage era."""

import json
import sqlite3
from contextlib import closing

from auditui.demo.formats import claude_code, codex, hermes, openclaw
from auditui.demo.script import bill, iso, json_lines, put

_OPENCODE_SCHEMA = """
    CREATE TABLE session (id PRIMARY KEY, parent_id, directory, version, permission, time_created, time_updated);
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, data);
    CREATE TABLE part (id INTEGER PRIMARY KEY, message_id, session_id, data);
    CREATE INDEX messages_by_session ON message (session_id);
    CREATE INDEX parts_by_session ON part (session_id);
"""


def _opencode_messages(conversation):
    provider, _, model = conversation.model.rpartition("/")
    for turn, requests in bill(conversation):
        yield turn.time, {"role": "user"}, [{"type": "text", "text": turn.prompt}]
        for request in requests:
            step = request.step
            tokens = {
                "input": request.uncached,
                "output": request.output - step.think,
                "reasoning": step.think,
                "cache": {"read": request.read, "write": 0},
            }
            state = {"input": {"command": step.argument}, "output": step.result, "metadata": {"exit": int(step.failed)}}
            call = {"type": "tool", "tool": {"shell": "bash"}.get(step.tool, step.tool), "state": state}
            message = {"role": "assistant", "providerID": provider, "modelID": model, "tokens": tokens}
            yield request.time, message, [call if step.tool else {"type": "text", "text": step.say}]


def write_opencode(home, conversations):
    with closing(sqlite3.connect(put(home, ".local/share/opencode/opencode.db", ""))) as db, db:
        db.executescript(_OPENCODE_SCHEMA)
        for talk in conversations:
            start = talk.turns[0].time * 1000
            facts = (talk.id, talk.parent or None, talk.project, "1.18.0", None, start, start)
            db.execute("INSERT INTO session VALUES (?, ?, ?, ?, ?, ?, ?)", facts)
            for number, (time, message, parts) in enumerate(_opencode_messages(talk)):
                key, data = f"{talk.id}-{number:06}", json.dumps(message | {"time": {"created": time * 1000}})
                db.execute("INSERT INTO message VALUES (?, ?, ?, ?)", (key, talk.id, time * 1000, data))
                db.executemany(
                    "INSERT INTO part VALUES (NULL, ?, ?, ?)", [(key, talk.id, json.dumps(p)) for p in parts]
                )


def gemini_records(conversation):
    yield {"sessionId": conversation.id, "startTime": iso(conversation.turns[0].time)}
    for turn, requests in bill(conversation):
        yield {"id": f"{requests[0].id}-user", "type": "user", "timestamp": iso(turn.time), "content": turn.prompt}
        for request in requests:
            step = request.step
            tokens = {
                "input": request.prompt,
                "cached": request.read,
                "output": request.output - step.think,
                "thoughts": step.think,
            }
            message = {"id": request.id, "type": "gemini", "timestamp": iso(request.time), "content": step.say}
            yield (message := message | {"model": conversation.model, "tokens": tokens})
            if step.tool:  # the whole message is written again with its result
                answer = {"functionResponse": {"id": f"call-{request.id}", "response": {"output": step.result}}}
                name = {"shell": "run_shell_command"}.get(step.tool, step.tool)
                call = {"id": f"call-{request.id}", "name": name, "args": {"command": step.argument}}
                yield message | {"toolCalls": [call | {"result": [answer]}]}


def write_gemini(home, conversations):
    for talk in conversations:
        put(home, ".gemini/tmp/project/.project_root", talk.project)
        put(home, f".gemini/tmp/project/chats/session-{talk.id}.jsonl", json_lines(gemini_records(talk)))


WRITERS = {
    "openclaw": lambda home, talks: openclaw.write_databases(home, talks, [], {}),
    "openclaw-files": lambda home, talks: openclaw.write_files(home, talks, []),
    "claude-code": lambda home, talks: [claude_code.write(home, talk) for talk in talks],
    "codex": lambda home, talks: [codex.write(home, talk) for talk in talks],
    "hermes": lambda home, talks: hermes.write(home, talks, []),
    "opencode": write_opencode,
    "gemini-cli": write_gemini,
}
LINE_FORMATS = ("openclaw-files", "claude-code", "codex", "gemini-cli")
DATABASE_FORMATS = ("openclaw", "hermes", "opencode")
MODELS = {
    "openclaw": "anthropic/claude-sonnet-4-6",
    "openclaw-files": "openai/gpt-5.5",
    "claude-code": "claude-sonnet-4-6",
    "codex": "gpt-5.5",
    "hermes": "gpt-5.5",
    "opencode": "openai/gpt-5.5",
    "gemini-cli": "gemini-2.5-pro",
}
