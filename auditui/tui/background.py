"""Slow work runs in a thread, and every failure of it is shown."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from textual.app import App

from auditui.model.errors import AuditError, Cancelled
from auditui.tui.messages import Tell
from auditui.wording import say

T = TypeVar("T")


def in_background(
    app: App[Any], work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object] | None = None
) -> None:
    """`done` and `failed` run in the app's own thread. With no `failed`, the reason appears on the open page."""

    async def run() -> None:
        try:
            done(await asyncio.to_thread(work))
        except Cancelled:
            pass
        except Exception as error:
            if failed:
                failed(reason_of(error))
            else:
                complain(app, reason_of(error))

    app.run_worker(run())


def reason_of(error: Exception) -> str:
    if isinstance(error, AuditError):
        return str(error)
    return say("notice.unexpected", kind=type(error).__name__)  # its message could quote a log


def tell(app: App[Any], sentence: str) -> None:
    app.post_message(Tell(sentence))


def complain(app: App[Any], sentence: str) -> None:
    app.post_message(Tell(sentence, "bad"))
