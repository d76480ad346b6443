"""Finishes an OpenClaw agent's transcripts with what its index, its workspace and the job history know."""

import os
from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from auditui.agents.base import Reading
from auditui.agents.guests import Handover, Hosted, add_hosted
from auditui.agents.openclaw.chats import Chat, chat_of
from auditui.agents.openclaw.fixed_prompts import PromptBuilder
from auditui.agents.openclaw.jobs import heartbeat_id
from auditui.agents.openclaw.logs import DatabaseReader, FileReader, Index, IndexEntry, IndexReader, Report
from auditui.agents.openclaw.run_history import RunHistory
from auditui.agents.openclaw.transcript import Transcript
from auditui.agents.openclaw.workspaces import Workspace
from auditui.model.sessions import Sessions
from auditui.model.usage import Kind, Run, Session

_NO_ENTRY = IndexEntry()


class _Parent(Struct, gc=False):
    """A session that can have started a subagent."""

    started: float
    id: str
    project: str
    key: str
    has_chat: bool


class _Subagent(Struct, gc=False):
    """Its session waits in packed form until its parent is known."""

    started: float
    entry: IndexEntry
    handovers: tuple[Handover, ...]
    position: int


def database_of(reading: Reading, folder: str) -> list[str]:
    return reading.file(f"{folder}/agent/openclaw-agent.sqlite")


def _below(folder: str, sorted_paths: list[str]) -> list[str]:
    start = folder + os.sep
    later = sorted_paths[bisect_left(sorted_paths, start) :]
    return list(takewhile(lambda path: path.startswith(start), later))


class Store:
    """One agent's indexes and transcripts, of any storage era."""

    def __init__(self, reading: Reading, workspace: Workspace) -> None:
        self._reading = reading
        self.workspace = workspace
        self.folder = f"{reading.root}/agents/{workspace.agent}"
        self._files = _below(str(reading.disk.path(self.folder)), reading.found[FileReader])
        self._databases = reading.logs(DatabaseReader, database_of(reading, self.folder))
        self.entries: dict[str, IndexEntry] = {}
        self.own_reports: dict[str, Report] = {}
        index_file = reading.file(f"{self.folder}/sessions/sessions.json")
        for index in [*reading.logs(IndexReader, index_file, however_old=True), *self._databases]:
            self._add_index(index)
        for database in self._databases:
            workspace.current = bool(database.entries)
            reading.install.version = database.version or reading.install.version

    def _add_index(self, index: Index) -> None:
        self.entries |= index.entries
        self.workspace.reports += index.reports
        for session, entry in index.entries.items():
            if entry.report is not None:
                self.own_reports[session] = index.reports[entry.report]

    @property
    def has_files(self) -> bool:
        return bool(self._files)

    def transcripts(self) -> Iterator[tuple[Transcript, str]]:
        """Each with the path of its log."""
        for database in self._databases:
            for transcript in self._reading.recent(database.conversations):
                yield transcript, database.path
        for file in self._reading.each_log(FileReader, self._files):
            for transcript in file.transcripts:
                yield transcript, file.path

    def guest_folders(self) -> list[tuple[str, str]]:
        """The agent and folder of each Codex that only this agent uses."""
        disk = self._reading.disk
        folders = [f"{self.folder}/agent/codex-home", *disk.children(f"{self.folder}/agent/cli-auth/codex")]
        folders += disk.children(f"{self.folder}/cli-auth/codex")
        return [("codex", folder) for folder in folders if disk.exists(folder)]


class SessionBuilder:
    def __init__(self, reading: Reading, history: RunHistory, has_siblings: bool) -> None:
        self._reading = reading
        self._history = history
        self._has_siblings = has_siblings
        self._hosted: list[Hosted] = []
        self._guest_folders = [("codex", folder) for folder in reading.disk.children(f"{reading.root}/cli-auth/codex")]
        self._subagents: list[_Subagent] = []
        self._subagent_sessions = Sessions()
        self._parents: list[_Parent] = []

    def add_store(self, store: Store, prompt_builder: PromptBuilder) -> None:
        self._guest_folders += store.guest_folders()
        logged_folder = ""
        for transcript, path in store.transcripts():
            entry = store.entries.get(transcript.session.id, _NO_ENTRY)
            session = self._finished(transcript, path, store, prompt_builder, entry)
            handovers = transcript.handovers
            if handovers and entry.guest_sessions:
                handovers = tuple(replace(each, sessions=each.sessions or entry.guest_sessions) for each in handovers)
            if session.runs[-1].kind is Kind.SUBAGENT:
                self._subagents.append(_Subagent(session.started, entry, handovers, len(self._subagents)))
                self._subagent_sessions.append(session)
                continue
            if handovers:
                self._hosted.append(Hosted(session, handovers))
            else:
                session = self._reading.add(session)
            has_chat = _has_chat(session)
            if entry.key or has_chat:
                self._parents.append(_Parent(session.started, session.id, session.project, entry.key, has_chat))
            logged_folder = transcript.session.project
        self._reading.disk.name(logged_folder)  # which shows the system and the home that it ran in
        for session_id, entry in store.entries.items():
            if entry.last_used and not self._reading.has_session(session_id):
                self._reading.note_activity(entry.last_used)

    def _finished(
        self, transcript: Transcript, path: str, store: Store, prompt_builder: PromptBuilder, entry: IndexEntry
    ) -> Session:
        session = transcript.session
        agent = store.workspace.agent
        chat = chat_of(entry.key, agent, self._has_siblings)
        openings = transcript.openings
        if chat.kind is not Kind.INTERACTIVE:
            openings = tuple(
                replace(each, kind=chat.kind, job=chat.origin) if each.kind is Kind.INTERACTIVE else each
                for each in openings
            )
        return replace(
            session,
            project=store.workspace.folder,
            runs=tuple([self._named(run, chat, agent) for run in session.runs]),
            fixed_prompts=prompt_builder.fixed_prompts(openings, store.own_reports.get(session.id)),
            log=path,
        )

    def _named(self, run: Run, chat: Chat, agent: str) -> Run:
        if run.kind is Kind.INTERACTIVE:
            run = replace(run, kind=chat.kind, origin=chat.origin, name=chat.name)
        if run.kind is Kind.CRON:
            return self._history.completed(run)
        if run.kind is Kind.HEARTBEAT:
            return replace(run, origin=heartbeat_id(agent))
        return run

    def finish(self) -> None:
        self._add_subagents()
        add_hosted(self._reading, self._hosted, self._guest_folders)

    def _add_subagents(self) -> None:
        """A subagent names its parent's key. The parent is the latest session under it that had started by then."""
        everyone: list[_Parent | _Subagent] = [*self._parents, *self._subagents]
        latest_by_key: dict[str, str] = {}
        latest_chats: dict[str, str] = {}
        for each in sorted(everyone, key=lambda each: each.started):
            if isinstance(each, _Parent):
                latest_by_key[each.key] = each.id
                if each.has_chat:
                    latest_chats[each.project] = each.id
                continue
            session = self._subagent_sessions.records[each.position]
            parent = latest_by_key.get(each.entry.parent_key) if each.entry.parent_key else ""
            session = replace(session, parent=parent or latest_chats.get(session.project, ""))
            if each.handovers:
                self._hosted.append(Hosted(session, each.handovers))
            else:
                session = self._reading.add(session)
            latest_by_key[each.entry.key] = session.id


def _has_chat(session: Session) -> bool:
    return Kind.INTERACTIVE in [run.kind for run in session.runs]
