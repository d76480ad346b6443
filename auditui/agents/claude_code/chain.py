"""One conversation of a transcript: the main one, or a subagent's. Most of its user lines are not prompts."""

import re

from msgspec import Struct

from auditui.agents.calls import LABEL_CHARS
from auditui.agents.claude_code.records import Attachment, Block, Line, Message, text_of
from auditui.agents.nested import array, string
from auditui.agents.recorder import Recorder, epoch
from auditui.model.requests import Request
from auditui.model.usage import Action, Kind, Part, Piece, Starter
from auditui.text.mask import excerpt

WARM_UP = "warm-up"
DESKTOP_CLIENT = "local-agent"
_NOT_PROMPTS = ("<local-command-", "<bash-", "<system-reminder>", "Caveat: The messages below")
_FOLLOW_UPS = ("<task-notification>", "<bash-notification>")
_TEAMMATE = re.compile(r'<teammate-message(?: teammate_id="(?P<name>[^"]*)")?')
_STOP_HOOK = re.compile(r"(?P<event>\w*Stop) hook feedback:\s*(?:\[(?P<command>.+?)\]: )?")
_DESKTOP_TASK = re.compile(r'\s*<scheduled-task\b[^>]*?\bname="(?P<name>[^"]+)"[^>]*>')
_SKILL_BODY = re.compile(r"Base directory for this skill: .*?(?P<name>[^/\\\n]+)[/\\]?\n")
_COMMAND = re.compile(r"<command-(?:name|args)>(.*?)</command-", re.DOTALL)
_PICTURES = ("image", "document")
_SPEAKING_EVENTS = ("SessionStart", "UserPromptSubmit")
"""The plain output of other hooks is not sent."""
_TASK_NAME_CHARS = 48


class Response(Struct, array_like=True):
    """A recent response, of which more lines can follow."""

    position: int
    request_id: str
    user_lines: int
    """How many its conversation had at the response's latest line."""
    has_ended: bool = False
    is_split: bool = False


class Chain(Recorder):
    ACTIONS = {
        **dict.fromkeys(("Bash", "PowerShell"), Action.SHELL),
        "Read": Action.READ,
        **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), Action.EDIT),
    }
    SKILL_TOOL = "Skill"

    headless: bool = False
    responses: dict[str, Response] = {}
    user_lines: int = 0
    side_requests: dict[str, list[Request]] = {}
    """Calls that the provider made within a response, by what they were for."""
    attached: dict[str, Piece] = {}
    """What was attached before the first request, or since a compaction."""
    is_attaching: bool = True
    shape: str | None = None
    """The hash of the system prompt and tools in the current fixed prompt."""
    skill: str = ""
    """The skill whose body is expected next."""
    context_hooks: dict[str, str] = {}
    """The command that last offered added context, by its event."""

    def user(self, record: Line, message: Message) -> None:
        self.user_lines += 1
        if not isinstance(message.content, list):
            self._words(record, message.content or "")
            return
        text = "".join([self._user_block(block) for block in message.content])
        if text and message.content[0].type != "tool_result":
            self._words(record, text)
        elif text:
            self.hear(text)

    def _user_block(self, block: Block) -> str:
        """Books all but plain text, which it returns."""
        if block.type == "tool_result":
            inner = block.content if isinstance(block.content, list) else []
            images = sum(part.type in _PICTURES for part in inner)
            self.result(block.tool_use_id or "", text_of(block.content), failed=bool(block.is_error), images=images)
            return ""
        text = block.text or ""
        if block.type in _PICTURES:
            self.attach_images(1)
        elif text.startswith("<ide_"):
            self.inject("editor context", text)
        elif _is_reminder(text):
            self.inject("reminder", text)
        else:
            return text
        return ""

    def _words(self, record: Line, text: str) -> None:
        if feedback := _STOP_HOOK.match(text):
            command = feedback["command"] or ""
            self.go_on(Starter.HOOK, epoch(record.timestamp), text, command, kind=Kind.INTERACTIVE)
            self.inject(feedback["event"], text, command, is_hook=True)
        elif record.is_compact_summary:
            self.retell(text)
        elif _is_reminder(text):
            self.inject("reminder", text)
        elif skill := self._skill_in(record, text):
            self.skill = ""
            self.insert(Part.SKILLS, skill, text, skill)
        else:
            self._turn(record, text)
            self.hear(text)

    def _skill_in(self, record: Line, text: str) -> str:
        if not record.is_meta or record.is_scheduled or text.startswith(_NOT_PROMPTS):
            return ""
        named = _SKILL_BODY.match(text)
        return named["name"] if named else self.skill

    def _turn(self, record: Line, text: str) -> None:
        """Begins, resumes or ends a run, if the text is of that kind."""
        if record.is_scheduled:
            task = record.scheduled_task_id or "scheduled"
            self.begin(Kind.CRON, epoch(record.timestamp), text, task, text[:_TASK_NAME_CHARS])
        elif text.startswith("[Request interrupted by user"):
            self.mark(interrupted=True)
        elif self.current and (teammate := _TEAMMATE.match(text)):
            self.go_on(Starter.AGENT, epoch(record.timestamp), text, teammate["name"] or "", kind=Kind.INTERACTIVE)
        elif self.current and (record.turn_origin == "task_notification" or text.startswith(_FOLLOW_UPS)):
            self.resume()
        elif not (record.is_meta or text.startswith(_NOT_PROMPTS)):
            self._prompt(record, text)

    def _prompt(self, record: Line, text: str) -> None:
        time = epoch(record.timestamp)
        command = _COMMAND.findall(text) if text.startswith("<command-") else []
        self.skill = command[0].lstrip("/") if command else ""
        prompt = " ".join(command) or text
        if "acompact" in self.id:
            self.begin(Kind.HOUSEKEEPING, time, name="compaction")
        elif "aprompt_suggestion" in self.id:
            self.begin(Kind.HOUSEKEEPING, time, name="prompt suggestions")
        elif record.is_sidechain and text == "Warmup":
            self.begin(Kind.HOUSEKEEPING, time, text, name=WARM_UP)
        elif record.is_sidechain:
            self.begin(Kind.SUBAGENT, time, prompt)
        elif task := _DESKTOP_TASK.match(text):
            self.begin(Kind.CRON, time, text[task.end() :].replace("</scheduled-task>", ""), task["name"], task["name"])
        elif record.entrypoint == DESKTOP_CLIENT:  # each task has a folder of its own, which is no project
            self.begin(Kind.INTERACTIVE, time, prompt, "desktop", "Desktop tasks")
        else:
            is_headless = record.entrypoint.startswith("sdk") if record.entrypoint else self.headless
            self.begin(Kind.SCRIPTED if is_headless else Kind.INTERACTIVE, time, prompt)

    def hook(self, attachment: Attachment, rendered: str) -> None:
        """Versions that do not log the text as it was sent still log the hook's output."""
        self.spot_savers(f"{attachment.content}{attachment.stdout}")
        event = attachment.hook_event or "hook"
        command = string(attachment.command) or string(attachment.blocking_error, "command")
        output = ""
        if attachment.type == "hook_success":
            if "additionalContext" in string(attachment.stdout):
                self.context_hooks[event] = excerpt(command, LABEL_CHARS)
            if event in _SPEAKING_EVENTS:
                output = string(attachment.content)
        elif attachment.type == "hook_additional_context":
            output = "\n".join(map(str, array(attachment.content)))
            command = self.context_hooks.get(event, "")
        elif attachment.type == "hook_blocking_error" and event.endswith("Stop"):
            self.name_stop_hook(command)
        self.inject(event, rendered or output, command, is_hook=True)

    def name_stop_hook(self, command: str) -> None:
        """The hook's command is logged only after the turn that it began."""
        run = self.current
        if run and run.starter is Starter.HOOK and not run.started_by:
            run.started_by = excerpt(command, LABEL_CHARS)


def _is_reminder(text: str) -> bool:
    return text.startswith("<system-reminder>") and text.rstrip().endswith("</system-reminder>")
