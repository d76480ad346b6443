"""The agents whose jobs are crontab lines."""

import os
import re
import shlex
import subprocess

import tomlkit

from auditui.agents.nested import merged
from tests.proof.agents.base import PROJECT, SERVERS, Agent
from tests.proof.bench import HOME, MODEL_URL, put

_TIME_FIELDS = 5
_NAMED_LINE = re.compile(r"^ *(?P<line>.* # (?P<name>\w+))$", re.MULTILINE)
_SKILLS = ("legend-art", "grant-report", "print-order", "survey-import", "poster-layout", "route-audit")
_REVIEWS = "## Reviews\n" + "".join(
    f"- Review point {n}: read the {what} changes twice, and say which map layers they touch.\n"
    for n, what in enumerate(["schema", "cache", "export", "import", "label", "projection", "index", "queue"] * 3)
)
_LAYERS = "## Layer notes\n" + "".join(
    f"- Layer {n} is drawn from zoom {n % 14} upward, with {n * 7 % 90} features in a tile at most.\n"
    for n in range(110)
)


class Headless(Agent):
    crontab = HOME / "crontab.txt"
    personal_file = ""
    project_file = "AGENTS.md"
    skills_folder = ""
    command = ""
    resume_command = ""
    env = {}

    def start(self):
        os.environ.update(self.env)
        self.lines = {}
        self.crontab.touch()

    def add_servers(self):
        """Returns the settings that name them."""
        raise NotImplementedError

    def make_wasteful(self):
        put(self.personal_file, f"# Personal\n\n{_REVIEWS}")
        put(PROJECT / self.project_file, f"# Atlas\nA map tile server.\n\n{_REVIEWS}\n{_LAYERS}")
        for name in _SKILLS:
            about = f"Walks through the {name} procedure of the atlas, from the first draft to the signed checklist."
            text = f"---\nname: {name}\ndescription: {about}\n---\nFollow the checklist.\n"
            put(f"{self.skills_folder}/{name}/SKILL.md", text)
        return self.add_servers()

    def run(self, command):
        done = subprocess.run(command, shell=True, cwd=HOME, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, (command[:300], done.stdout[-2000:], done.stderr[-2000:])
        return done.stdout

    def say(self, prompt, *, is_first):
        self.run(f"cd {PROJECT} && {self.command if is_first else self.resume_command} {shlex.quote(prompt)}")

    def add_job(self, name, schedule, prompt):
        self.follow(f"{schedule} cd {PROJECT} && {self.command} {shlex.quote(prompt)} >> {HOME}/told.txt # {name}")

    def follow(self, printed):
        for found in _NAMED_LINE.finditer(printed):
            self.lines[found["name"]] = found["line"]
        self.crontab.write_text("".join(f"{line}\n" for line in self.lines.values()))

    def run_job(self, name):
        if not self.lines[name].startswith("#"):
            self.run(self.lines[name].split(maxsplit=_TIME_FIELDS)[-1])

    def told(self):
        return (HOME / "told.txt").read_text()


class ClaudeCode(Headless):
    name = "claude-code"
    settings_file = ".claude/settings.json"
    personal_file = ".claude/CLAUDE.md"
    project_file = "CLAUDE.md"
    skills_folder = ".claude/skills"
    command = "claude -p"
    resume_command = "claude --continue -p"
    mcp_call = {"name": "mcp__filesystem__list_allowed_directories", "args": {}}
    env = {
        "ANTHROPIC_BASE_URL": MODEL_URL,
        "ANTHROPIC_API_KEY": "stub",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "60000",
        "SHELL": "/bin/bash",
    }
    _state = {"hasCompletedOnboarding": True, "projects": {str(PROJECT): {"hasTrustDialogAccepted": True}}}

    def shell(self, command):
        return {"name": "Bash", "args": {"command": command}}

    def plain_settings(self):
        put(".claude.json", self._state)
        permissions = {"allow": ["Bash", "mcp__filesystem"], "defaultMode": "default"}
        return {"model": "claude-opus-4-6", "permissions": permissions}

    def add_servers(self):
        put(".claude.json", self._state | {"mcpServers": SERVERS})
        return {"env": {"ENABLE_TOOL_SEARCH": "false"}}


class Codex(Headless):
    name = "codex"
    settings_file = ".codex/config.toml"
    personal_file = ".codex/AGENTS.md"
    skills_folder = ".agents/skills"
    command = "codex exec"
    resume_command = "codex exec resume --last"
    mcp_call = {"name": "list_allowed_directories", "namespace": "mcp__filesystem", "args": {}}
    side_plays = {"side: single-line task title": [{"say": '{"title": "Work on the atlas"}'}]}
    env = {"STUB_KEY": "stub"}

    def shell(self, command):
        return {"name": "exec_command", "args": {"cmd": command}}

    def configure(self, more):
        self.settings = merged(self.settings, more)
        put(self.settings_file, tomlkit.dumps(self.settings))

    def plain_settings(self):
        provider = {"name": "stub", "base_url": f"{MODEL_URL}/v1", "wire_api": "responses", "env_key": "STUB_KEY"}
        return {
            "model": "gpt-5.5",
            "model_provider": "stub",
            "approval_policy": "never",
            "sandbox_mode": "danger-full-access",
            "check_for_update_on_startup": False,
            "model_providers": {"stub": provider},
            "analytics": {"enabled": False},
            "tui": {"show_tooltips": False, "animations": False},
            "notice": {"model_migrations": {"gpt-5.5": "gpt-6-sol"}},
            "features": {"plugins": False, "daemon_auto_start": False, "daemon_updates": False},
            "projects": {str(PROJECT): {"trust_level": "trusted"}},
        }

    def add_servers(self):
        """Only a model outside its catalog is sent their schemas."""
        servers = {name: server | {"required": True, "startup_timeout_sec": 60} for name, server in SERVERS.items()}
        return {"model": "gpt-5.2-codex", "tool_output_token_limit": 10_000, "mcp_servers": servers}


class OpenCode(Headless):
    name = "opencode"
    settings_file = ".config/opencode/opencode.json"
    personal_file = ".config/opencode/AGENTS.md"
    skills_folder = ".config/opencode/skills"
    command = "opencode run --title job"
    resume_command = "opencode run --continue"
    mcp_call = {"name": "filesystem_list_allowed_directories", "args": {}}
    env = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}

    def shell(self, command):
        return {"name": "bash", "args": {"command": command, "description": "Look"}}

    def plain_settings(self):
        return {
            "$schema": "https://opencode.ai/config.json",
            "model": "anthropic/claude-opus-4-6",
            "autoupdate": False,
            "provider": {"anthropic": {"options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": "stub"}}},
        }

    def add_servers(self):
        commands = {name: [server["command"], *server["args"]] for name, server in SERVERS.items()}
        return {"mcp": {name: {"type": "local", "command": each, "timeout": 60_000} for name, each in commands.items()}}


class GeminiCli(Headless):
    name = "gemini-cli"
    settings_file = ".gemini/settings.json"
    personal_file = ".gemini/GEMINI.md"
    project_file = "GEMINI.md"
    skills_folder = ".gemini/skills"
    command = "gemini --yolo -p"
    resume_command = "gemini --yolo -r latest -p"
    mcp_call = {"name": "mcp_filesystem_list_allowed_directories", "args": {}}
    env = {"GEMINI_CLI_NO_RELAUNCH": "true", "GEMINI_API_KEY": "stub", "GOOGLE_GEMINI_BASE_URL": MODEL_URL}

    def shell(self, command):
        return {"name": "run_shell_command", "args": {"command": command}}

    def plain_settings(self):
        put(".gemini/trustedFolders.json", {str(PROJECT): "TRUST_FOLDER"})
        return {
            "model": {"name": "gemini-3.1-pro-preview"},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
        }

    def add_servers(self):
        return {"mcpServers": SERVERS}
