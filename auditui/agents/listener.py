"""Lets a quote hear the whole texts of one run or item while its log is parsed again."""

import json
from contextvars import ContextVar
from typing import Any

from auditui.model.quotes import Place, Quote

QUOTED_CHARS = 50_000


class Listener:
    def __init__(self, place: Place, session: str, path: str) -> None:
        """`session` is the id that the log itself uses."""
        self.quote = Quote(path)
        self.line = 0
        """The line that is being read, where the log has lines."""
        self.has_heard = False
        self._place = place
        self._session = session
        self._calls: dict[str, str] = {}

    def prompt(self, session: str, run: int, text: str) -> None:
        if session == self._session and run == self._place.run:
            self.quote.prompt = text[:QUOTED_CHARS]
            self.quote.line = self.quote.line or self.line
            self.has_heard = self.has_heard or self._place.item is None

    def reply(self, session: str, run: int, text: str) -> None:
        if session == self._session and run == self._place.run:
            self.quote.reply = text[:QUOTED_CHARS]

    def call(self, session: str, call_id: str, tool: str, arguments: Any) -> None:
        if session == self._session and self._place.item is not None:
            written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
            self._calls[call_id] = f"{tool} {written}"[:QUOTED_CHARS]

    def item(self, session: str, item: int, text: str, call_id: str | None) -> None:
        if session != self._session:
            return
        call = "" if call_id is None else self._calls.pop(call_id, "")
        if item == self._place.item:
            self.quote.call = call
            self.quote.result = text[:QUOTED_CHARS]
            self.quote.line = self.line
            self.has_heard = True


LISTENER: ContextVar[Listener | None] = ContextVar("listener", default=None)
"""Set only while a quote is read, so that no reader has to pass it on."""
