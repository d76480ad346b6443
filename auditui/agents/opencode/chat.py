"""Builds a session from OpenCode's messages. A fork copies them under new ids and keeps their times."""

from auditui.agents.nested import dig, number, string
from auditui.agents.opencode.records import Message, Part
from auditui.agents.recorder import Recorder, epoch
from auditui.agents.totals import TALK_PROMPT
from auditui.model.requests import Request
from auditui.model.usage import Action, Kind
from auditui.text.size import checksum_of

_TEXT_FILES = ("text/", "application/x-directory")


class Chat(Recorder):
    ACTIONS = {
        **dict.fromkeys(("bash", "shell"), Action.SHELL),
        "read": Action.READ,
        **dict.fromkeys(("edit", "multiedit", "write", "patch", "apply_patch"), Action.EDIT),
    }
    SKILL_TOOL = "skill"

    kind: Kind = Kind.INTERACTIVE

    def feed(self, message: Message, parts: list[Part]) -> None:
        if message.role == "user":
            self._prompt(message, parts)
        elif message.role in ("synthetic", "system"):
            self.inject("reminder", message.text)
        elif message.role == "compaction" or message.summary is True:
            self._compaction(message, parts)
        else:
            self._response(message, parts)

    def _prompt(self, message: Message, parts: list[Part]) -> None:
        files = [part for part in parts if part.type == "file"] + message.files
        self.inject("attached files" if files else "reminder", "".join(part.text for part in parts if part.synthetic))
        self.attach_images(sum(not file.mime.startswith(_TEXT_FILES) for file in files))
        text = message.text or "".join(part.text for part in parts if not part.synthetic)
        self.hear(text)
        if self.kind is Kind.SCRIPTED and text.startswith('"') and text.endswith('"'):
            text = text[1:-1].replace('\\"', '"')  # a prompt that is passed as one argument is stored in quotes
        if text or not parts:
            self.begin(self.kind, epoch(message.time.created), text)

    def _response(self, message: Message, parts: list[Part]) -> None:
        is_aborted = dig(message.error, "name") == "MessageAbortedError" or dig(message.error, "type") == "aborted"
        if message.role == "assistant":
            self.mark(failed=bool(message.error) and not is_aborted, interrupted=is_aborted)
        request = _request(message)
        if request is None:
            return
        self.use_fixed_prompt(())
        self.bill(request, self.kind)
        request.words = self.reply(_prose(parts))
        for part in parts:
            if part.type == "reasoning":
                request.thinks = True
            elif part.type == "tool" and part.state:
                request.arguments += self.call("", part.tool or part.name, part.state.input)
                self.result("", part.state.text, failed=part.state.has_failed, images=part.state.images)

    def _compaction(self, message: Message, parts: list[Part]) -> None:
        """It is sent the talk alone, with no tools or files. A job's compaction is part of what the job costs."""
        request = _request(message)
        if request:
            task = self.run
            if self.kind is Kind.INTERACTIVE:
                self.begin(Kind.HOUSEKEEPING, request.time, name="compaction")
            self.reset()
            self.use_fixed_prompt(TALK_PROMPT)
            self.bill(request, self.kind)
            self.switch_to(task)
        summary = _prose(parts) or string(message.summary)
        if request or summary:
            self.reset()
            self.retell(summary)


def _prose(parts: list[Part]) -> str:
    return "".join(part.text for part in parts if part.type == "text")


def _request(message: Message) -> Request | None:
    tokens = message.tokens
    reasoning = tokens.reasoning or 0
    counts = (tokens.input or 0, tokens.cache.read or 0, tokens.cache.write or 0, (tokens.output or 0) + reasoning)
    if not any(counts):
        return None
    return Request(
        checksum_of(message.time.created, message.model_name, counts),
        epoch(message.time.created),
        *counts,
        reasoning=reasoning,
        logged_cost=number(message.cost),
        model=message.model_name,
        effort=message.effort,
    )
