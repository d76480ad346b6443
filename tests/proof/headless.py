"""Benches for the agents whose jobs are crontab lines. They share one project and one script of work."""

import os
import subprocess

from auditui.jobs.schedule import interval_minutes
from auditui.jobs.schedulers import cron
from tests.proof.bench import HOME, MCP_BIN, MODEL_URL, Bench, put, ticks

PROJECT = HOME / "atlas"
SERVERS = {
    "github": [f"{MCP_BIN}/mcp-server-github"],
    "playwright": [f"{MCP_BIN}/playwright-mcp"],
    "filesystem": [f"{MCP_BIN}/mcp-server-filesystem", str(PROJECT)],
}
QUESTION, WATCH, REMINDER = "Why are tile imports slow", "Watch the render queue", "Remind the team to stretch"
REVIEWS = "## Reviews\n" + "".join(
    f"- Review point {n}: read the {what} changes twice, and say which map layers they touch.\n"
    for n, what in enumerate(["schema", "cache", "export", "import", "label", "projection", "index", "queue"] * 3)
)
LAYERS = "## Layer notes\n" + "".join(
    f"- Layer {n} is drawn from zoom {n % 14} upward, with {n * 7 % 90} features in a tile at most.\n"
    for n in range(110)
)


class Headless(Bench):
    crontab = HOME / "crontab.txt"
    env = {}

    def __init__(self):
        put(self.personal_file, "# Personal\n\n" + REVIEWS)
        put(f"atlas/{self.project_file}", "# Atlas\nA map tile server.\n\n" + REVIEWS + "\n" + LAYERS)
        put(
            "atlas/import.log",
            "".join(f"tile {n * 37 % 9000} imported in {n % 800} ms from region {n % 19}\n" for n in range(520)),
        )
        put("atlas/queue.sh", "echo 'queue: 0 waiting'\n")
        for name in ("legend-art", "grant-report", "print-order", "survey-import", "poster-layout", "route-audit"):
            about = f"Walks through the {name} procedure of the atlas, from the first draft to the signed checklist."
            put(
                f"{self.skills}/{name}/SKILL.md",
                f"---\nname: {name}\ndescription: {about}\n---\nFollow the checklist.\n",
            )
        subprocess.run(["git", "init", "-q"], cwd=PROJECT, check=True)
        self.configure()
        self.crontab.write_text(
            f"*/10 * * * * cd {PROJECT} && {self.command} '{WATCH}, and speak up only if it is stuck'\n"
            f"0 * * * * cd {PROJECT} && {self.command} '{REMINDER}'\n"
        )
        self.first_intervals = {WATCH: 10, REMINDER: 60}
        looks = [self.shell(command) for command in ("cat import.log", "wc -l import.log", "head -n 2 import.log")]
        self.start_model(
            {
                QUESTION: [*({"call": call} for call in [*looks, self.mcp_call]), {"say": "Region 7 is slow."}],
                WATCH: [{"call": self.shell("sh queue.sh")}, {"say": "NO_REPLY"}],
                REMINDER: [{"say": "Time to stretch."}],
            }
        )
        self.failed = set()

    def run(self, command):
        quiet = subprocess.DEVNULL
        return subprocess.run(
            ["sh", "-c", command],
            cwd=HOME,
            env=os.environ | self.env,
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            timeout=240,
        )

    def _tick(self, job, times=None):
        entry = cron.read(self.crontab.read_text())[list(self.first_intervals).index(job)]
        command = entry.code.text
        for _ in range(times or ticks(self.first_intervals[job], interval_minutes(entry.schedule))):
            # A pre-check that finds nothing new ends the line with status 1.
            fails = self.run(command).returncode != 0 and "-changed.sh" not in command
            self.failed = self.failed | {job} if fails else self.failed - {job}

    def work(self, only=None):
        done = {
            job: self.recorded(lambda job=job: self._tick(job)) for job in self.first_intervals if only in (None, job)
        }
        if only is None:
            chat = f"cd {PROJECT} && {self.command} '{QUESTION}?'"
            done["chat"] = self.recorded(lambda: [self.run(chat).check_returncode() for _ in range(2)])
        return done

    def prime(self, job):
        self._tick(job, 1)

    def failures(self):
        return sorted(self.failed)


def _stdio_servers():
    return {name: {"command": command[0], "args": command[1:]} for name, command in SERVERS.items()}


class ClaudeCode(Headless):
    personal_file, project_file, skills, command = ".claude/CLAUDE.md", "CLAUDE.md", ".claude/skills", "claude -p"
    mcp_call = {"name": "mcp__filesystem__list_allowed_directories", "args": {}}
    env = {
        "ANTHROPIC_BASE_URL": MODEL_URL,
        "ANTHROPIC_API_KEY": "stub",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "60000",
        "SHELL": "/bin/bash",
    }

    def shell(self, command):
        return {"name": "Bash", "args": {"command": command}}

    def configure(self):
        put(".claude.json", {"hasCompletedOnboarding": True, "mcpServers": _stdio_servers()})
        permissions = {"allow": ["Bash", "mcp__filesystem"], "defaultMode": "default"}
        put(
            ".claude/settings.json",
            {"model": "claude-opus-4-6", "permissions": permissions, "env": {"ENABLE_TOOL_SEARCH": "false"}},
        )


class Codex(Headless):
    personal_file, project_file, skills, command = ".codex/AGENTS.md", "AGENTS.md", ".agents/skills", "codex exec"
    mcp_call = {"name": "list_allowed_directories", "namespace": "mcp__filesystem", "args": {}}
    env = {"STUB_KEY": "stub"}

    def shell(self, command):
        return {"name": "exec_command", "args": {"cmd": command}}

    def configure(self):
        import tomlkit

        provider = {"name": "stub", "base_url": f"{MODEL_URL}/v1", "wire_api": "responses", "env_key": "STUB_KEY"}
        settings = {
            "model": "gpt-5.2-codex",
            "model_provider": "stub",
            "approval_policy": "never",
            "sandbox_mode": "danger-full-access",
            "check_for_update_on_startup": False,
            "tool_output_token_limit": 10_000,
            "model_providers": {"stub": provider},
            "analytics": {"enabled": False},
            "features": {"plugins": False, "daemon_auto_start": False},
            "projects": {str(PROJECT): {"trust_level": "trusted"}},
            "mcp_servers": {
                name: server | {"required": True, "startup_timeout_sec": 60}
                for name, server in _stdio_servers().items()
            },
        }
        put(".codex/config.toml", "# The proof's set-up\n" + tomlkit.dumps(settings))


class OpenCode(Headless):
    personal_file, project_file, skills = ".config/opencode/AGENTS.md", "AGENTS.md", ".config/opencode/skills"
    command = "opencode run --title job"
    mcp_call = {"name": "filesystem_list_allowed_directories", "args": {}}
    env = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}

    def shell(self, command):
        return {"name": "bash", "args": {"command": command, "description": "Look"}}

    def configure(self):
        settings = {
            "$schema": "https://opencode.ai/config.json",
            "model": "anthropic/claude-opus-4-6",
            "autoupdate": False,
            "provider": {"anthropic": {"options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": "stub"}}},
            "mcp": {
                name: {"type": "local", "command": command, "timeout": 60_000} for name, command in SERVERS.items()
            },
        }
        put(".config/opencode/opencode.json", settings)


class GeminiCli(Headless):
    personal_file, project_file, skills, command = (
        ".gemini/GEMINI.md",
        "GEMINI.md",
        ".gemini/skills",
        "gemini --yolo -p",
    )
    mcp_call = {"name": "mcp_filesystem_list_allowed_directories", "args": {}}
    env = {"GEMINI_CLI_NO_RELAUNCH": "true", "GEMINI_API_KEY": "stub", "GOOGLE_GEMINI_BASE_URL": MODEL_URL}

    def shell(self, command):
        return {"name": "run_shell_command", "args": {"command": command}}

    def configure(self):
        put(".gemini/trustedFolders.json", {str(PROJECT): "TRUST_FOLDER"})
        settings = {
            "model": {"name": "gemini-3.1-pro-preview"},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
            "mcpServers": _stdio_servers(),
        }
        put(".gemini/settings.json", settings)
