"""The set-up as the agent sees it."""

from auditui.agents.discovery import Source, read
from auditui.demo.script import put
from auditui.model.usage import Kind
from auditui.scan.cache import Cache
from auditui.settings import cache_folder
from tests.apply.support import posix_only
from tests.support.logs import Read, claude_log, claude_reply, openclaw_log, openclaw_reply

STOP_HOOK = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "gate.sh"}]}]}}


def two_projects(home):
    for name in ("shop", "blog"):
        claude_log(home, claude_reply(name, 1000, cwd=f"/home/demo/{name}"), name=name)


def test_layers_go_from_the_weakest_to_the_managed(tmp_path):
    claude_log(tmp_path, claude_reply("a", 1000))
    files = [".claude/settings.json", "shop/.claude/settings.json", "shop/.claude/settings.local.json"]
    for file in [*files, "etc/claude-code/managed-settings.json"]:
        put(tmp_path, file, {"model": file})
    install = Read(tmp_path).install
    assert [layer.file for layer in install.layers][:3] == [f"~/{file}" for file in files]
    assert [(layer.project, layer.managed) for layer in install.layers] == [
        ("", False),
        ("~/shop", False),
        ("~/shop", False),
        ("", True),
    ]
    assert install.settings["model"] == "etc/claude-code/managed-settings.json"


def test_only_plugins_that_are_on_bring_hooks(tmp_path):
    claude_log(tmp_path, claude_reply("a", 1000))
    installed = {f"{name}@market": [{"installPath": f"/home/demo/plugins/{name}"}] for name in ("on", "off")}
    put(tmp_path, ".claude/plugins/installed_plugins.json", {"plugins": installed})
    put(tmp_path, ".claude/settings.json", {"enabledPlugins": {"on@market": False, "off@market": False}})
    put(tmp_path, "shop/.claude/settings.json", {"enabledPlugins": {"on@market": True}} | STOP_HOOK)
    for name in ("on", "off"):
        put(tmp_path, f"plugins/{name}/hooks/hooks.json", STOP_HOOK)
    hooks = [(hook.file, hook.plugin) for hook in Read(tmp_path).install.hooks]
    assert hooks == [("~/shop/.claude/settings.json", ""), ("~/plugins/on/hooks/hooks.json", "on@market")]


def test_a_server_is_known_by_project_and_by_both_spellings(tmp_path):
    two_projects(tmp_path)
    own = {"acme.docs": {"command": "a"}, "mail": {"command": "m"}}
    put(
        tmp_path, ".claude.json", {"mcpServers": own, "projects": {"/home/demo/blog": {"disabledMcpServers": ["mail"]}}}
    )
    for name in ("shop", "blog"):
        put(tmp_path, f"{name}/.mcp.json", {"mcpServers": {"db": {"command": name}}})
    servers = {name: (server.key, server.files) for name, server in Read(tmp_path).install.servers.items()}
    assert servers == {
        "acme_docs": ("acme.docs", {"": "~/.claude.json"}),
        "mail": ("mail", {"~/shop": "~/.claude.json"}),
        "db": ("db", {"~/shop": "~/shop/.mcp.json", "~/blog": "~/blog/.mcp.json"}),
    }


def test_a_server_that_the_settings_exclude_is_not_on(tmp_path):
    servers = {name: {"command": name} for name in ("kept", "excluded", "unlisted")}
    rules = {"allowed": ["kept", "excluded"], "excluded": ["excluded"]}
    put(tmp_path, ".gemini/settings.json", {"mcpServers": servers, "mcp": rules})
    assert list(Read(tmp_path).install.servers) == ["kept"]


def test_opencodes_added_folder_does_not_hide_the_global_one(home, monkeypatch):
    put(home, ".local/share/opencode/empty", "")
    put(home, ".config/opencode/opencode.json", {"mcp": {"one": {"command": ["a"]}, "off": {"command": ["b"]}}})
    put(home, "extra/opencode.json", {"mcp": {"two": {"command": ["c"]}}, "tools": {"off_*": False}})
    monkeypatch.setenv("OPENCODE_CONFIG_DIR", str(home / "extra"))
    ((install, _),) = read(Source(), Cache(cache_folder()))
    assert sorted(install.servers) == ["one", "two"]


@posix_only
def test_one_file_under_two_names_is_one_file(tmp_path):
    two_projects(tmp_path)
    put(tmp_path, "shop/CLAUDE.md", "# Rules\nBe brief.\n")
    (tmp_path / "blog").mkdir()
    (tmp_path / "blog/CLAUDE.md").symlink_to("../shop/CLAUDE.md")
    (file,) = Read(tmp_path).install.files.values()
    assert ({file.path, *file.other_names}, file.project) == ({"~/shop/CLAUDE.md", "~/blog/CLAUDE.md"}, "~")


@posix_only
def test_a_link_into_the_original_home_is_followed_in_the_copy_or_named(tmp_path):
    claude_log(tmp_path, claude_reply("a", 1000))
    put(tmp_path, "dotfiles/rules/style.md", "# Style\nBe brief.\n")
    (tmp_path / ".claude/rules").symlink_to("/home/anna/dotfiles/rules")
    (tmp_path / ".claude/CLAUDE.md").symlink_to("/home/anna/not-copied/CLAUDE.md")
    found = Read(tmp_path)
    assert list(found.install.files) == ["~/.claude/rules/style.md"]
    assert "~/.claude/CLAUDE.md: a link to a place outside" in found.warnings


def test_each_openclaw_agent_has_its_own_folder_and_cap(tmp_path):
    defaults = {"workspace": "~/desks", "bootstrapMaxChars": 50}
    agents = {"ownership": "explicit", "defaults": defaults, "entries": {"a": {}, "b": {"bootstrapMaxChars": 80}}}
    put(tmp_path, ".openclaw/openclaw.json", {"agents": agents})
    for name in ("a/AGENTS.md", "b/MEMORY.md"):
        put(tmp_path, f"desks/{name}", "x" * 100)
    files = {path: (file.cap, Kind.CRON in file.readers) for path, file in Read(tmp_path).install.files.items()}
    assert files == {"~/desks/a/AGENTS.md": (50, True), "~/desks/b/MEMORY.md": (80, False)}


def test_a_copied_home_is_from_windows_if_its_logs_say_so(tmp_path):
    openclaw_log(tmp_path, openclaw_reply(1000), cwd="C:\\Users\\anna\\.openclaw\\workspace")
    claude_log(tmp_path, claude_reply("a", 1000))
    assert [install.on_windows for install in Read(tmp_path).installs] == [True, False]
