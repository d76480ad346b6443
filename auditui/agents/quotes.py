"""Reads the real text behind a reference from its source. Nothing of it is stored."""

import sqlite3
from contextlib import suppress

from auditui.agents import AGENTS
from auditui.agents.listener import LISTENER, QUOTED_CHARS, Listener
from auditui.model.errors import AuditError
from auditui.model.quotes import Place, Quote
from auditui.model.setup import Install
from auditui.model.usage import Session
from auditui.scan.disk import Disk
from auditui.scan.lines import each_line
from auditui.scan.log import BAD_RECORD, LineReader, StoreReader
from auditui.wording import say


def read_quote(install: Install, disk: Disk, place: Place) -> Quote:
    """Raises `AuditError` when the text is not there. The text is not masked."""
    if place.file:
        return _file_quote(disk, place)
    session = install.sessions.with_id(place.session)
    if session is None or not session.log:
        raise AuditError(say("quote.no-text"))
    listener = Listener(place, session.logged_id or session.id, session.log)
    token = LISTENER.set(listener)
    try:
        _parse_again(install, session, listener)
    except (OSError, sqlite3.Error, *BAD_RECORD):
        listener.has_heard = False
    finally:
        LISTENER.reset(token)
    if not listener.has_heard:
        raise AuditError(say("quote.gone", path=session.log))
    return listener.quote


def _file_quote(disk: Disk, place: Place) -> Quote:
    """Lines count from 1. With no last line, the quote runs to the end."""
    text = disk.text(place.file)
    first = max(1, place.first_line)
    lines = (text or "").split("\n")[first - 1 : place.last_line or None]
    if text is None or not lines:
        raise AuditError(say("quote.gone", path=place.file))
    return Quote(str(disk.path(place.file)), first, text="\n".join(lines)[:QUOTED_CHARS])


def _parse_again(install: Install, session: Session, listener: Listener) -> None:
    reader = AGENTS[session.ran_on or install.agent].reader_of(session.log)(session.log)
    if isinstance(reader, StoreReader):
        reader.only = (session.logged_id or session.id, session.parent)
        reader.load(None)
    elif isinstance(reader, LineReader):
        for number, line in enumerate(each_line(session.log), 1):
            listener.line = number
            with suppress(*BAD_RECORD):
                reader.feed(line)
