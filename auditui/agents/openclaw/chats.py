"""Names a chat after its session key, which can hold a phone number or an account's id."""

import re
from functools import lru_cache
from typing import NamedTuple

from auditui.model.usage import Kind
from auditui.text.size import digest

_KEY = re.compile(r"agent:[^:]*:(?P<chat>.*)")
_PLAIN_NAME = re.compile(r"[^\W\d](?:[^\W\d]|-){0,23}(?:[-_]?\d{1,3})?")
_KINDS_OF_PLACE = ("main", "direct", "dm", "group", "channel", "thread", "topic", "slash", "heartbeat")
_DIGEST_CHARS = 6
_DIGITS_OF_AN_ID = 6


class Chat(NamedTuple):
    """What the runs under a key are, where their prompts do not say otherwise."""

    kind: Kind
    origin: str = ""
    name: str = ""


def _agent_name(agent: str) -> str:
    """An agent can be made for each user, and named after their id."""
    digits = sum(character.isdigit() for character in agent)
    return agent if digits < _DIGITS_OF_AN_ID else digest(agent)[:_DIGEST_CHARS]


@lru_cache(maxsize=1024)
def chat_of(key: str, agent: str, has_siblings: bool) -> Chat:
    found = _KEY.match(key)
    first, *rest = ((found["chat"] if found else key) or "main").split(":")
    if first == "subagent":
        return Chat(Kind.SUBAGENT)
    if first == "cron" and rest:  # a follow-up that the scheduler wrote
        return Chat(Kind.CRON, rest[0])
    # Only words that are known to name no one are kept. A digest keeps the chats apart.
    words = [first] if _PLAIN_NAME.fullmatch(first) else []
    words += [word for word in rest if word in _KINDS_OF_PLACE]
    if words != [first, *rest]:
        words.append(digest(":".join([first, *rest]))[:_DIGEST_CHARS])
    place = " ".join(words)
    owner = _agent_name(agent)
    return Chat(Kind.INTERACTIVE, f"{owner}:{place}", f"{place} chat ({owner})" if has_siblings else f"{place} chat")
