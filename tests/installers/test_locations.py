"""Every client's file on all three systems."""

import pytest

from phonedock_installers.clients import CLIENTS
from phonedock_installers.locations import Host

SUPPORT = "Library/Application Support"
DESKTOP = "Claude/claude_desktop_config.json"
PRIVATE = f"AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/{DESKTOP}"
CLINE_3 = ".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"

# Linux, macOS, Windows; or one path for all three.
PATHS = {
    "claude-desktop": (f".config/{DESKTOP}", f"{SUPPORT}/{DESKTOP}", f"AppData/Roaming/{DESKTOP}"),
    "cursor": ".cursor/mcp.json",
    "claude-code": ".claude.json",
    "codex": ".codex/config.toml",
    "vscode": tuple(f"{base}/Code/User/mcp.json" for base in (".config", SUPPORT, "AppData/Roaming")),
    "copilot": ".copilot/mcp-config.json",
    "gemini": ".gemini/settings.json",
    "antigravity": ".gemini/config/mcp_config.json",
    "windsurf": tuple(f"{base}/devin/mcp_config.json" for base in (".config", ".config", "AppData/Roaming")),
    "cline": ".cline/data/settings/cline_mcp_settings.json",
    "zed": (".config/zed/settings.json", ".config/zed/settings.json", "AppData/Roaming/Zed/settings.json"),
    "lm-studio": ".lmstudio/mcp.json",
    "opencode": ".config/opencode/opencode.json",
    "goose": (*[".config/goose/config.yaml"] * 2, "AppData/Roaming/Block/goose/config/config.yaml"),
}


def make(home, *names):
    for name in names:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).mkdir() if name.endswith("/") else (home / name).touch()


@pytest.mark.parametrize(("column", "system"), list(enumerate(["linux", "darwin", "win32"])))
def test_each_client_before_its_first_run(tmp_path, column, system):
    host = Host(tmp_path, {}, system)
    assert PATHS.keys() == CLIENTS.keys()
    for client, paths in PATHS.items():
        expected = paths if isinstance(paths, str) else paths[column]
        assert host.config_files(CLIENTS[client]) == [tmp_path / expected]
        assert not host.is_installed(CLIENTS[client])
        make(tmp_path, expected)
        assert host.is_installed(CLIENTS[client])


@pytest.mark.parametrize(
    ("client", "system", "present", "chosen"),
    [
        ("claude-desktop", "win32", [PRIVATE, f"AppData/Roaming/{DESKTOP}"], PRIVATE),
        ("claude-desktop", "win32", [PRIVATE.rpartition("/")[0] + "/"], f"AppData/Roaming/{DESKTOP}"),
        ("windsurf", "linux", [".codeium/windsurf/"], ".codeium/windsurf/mcp_config.json"),
        ("vscode", "linux", [".config/Code - Insiders/User/"], ".config/Code - Insiders/User/mcp.json"),
        ("cline", "linux", [CLINE_3], CLINE_3),
        ("antigravity", "darwin", [".gemini/antigravity/"], ".gemini/antigravity/mcp_config.json"),
        ("lm-studio", "linux", [".cache/lm-studio/"], ".cache/lm-studio/mcp.json"),
        ("opencode", "win32", [".config/opencode/opencode.jsonc"], ".config/opencode/opencode.jsonc"),
    ],
)
def test_what_exists_decides(tmp_path, client, system, present, chosen):
    make(tmp_path, *present)
    host = Host(tmp_path, {}, system)
    assert host.config_files(CLIENTS[client]) == [tmp_path / chosen]
    assert host.is_installed(CLIENTS[client])


@pytest.mark.parametrize(
    ("client", "system", "variable", "inside"),
    [
        ("claude-code", "linux", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "darwin", "CODEX_HOME", "config.toml"),
        ("copilot", "win32", "COPILOT_HOME", "mcp-config.json"),
        ("gemini", "linux", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("cline", "linux", "CLINE_DIR", "data/settings/cline_mcp_settings.json"),
        ("cline", "linux", "CLINE_MCP_SETTINGS_PATH", ""),
        ("claude-desktop", "linux", "XDG_CONFIG_HOME", DESKTOP),
        ("claude-desktop", "win32", "APPDATA", DESKTOP),
        ("opencode", "darwin", "XDG_CONFIG_HOME", "opencode/opencode.json"),
    ],
)
def test_variables(tmp_path, client, system, variable, inside):
    elsewhere = tmp_path / "else [where] {x}"
    assert Host(tmp_path, {variable: str(elsewhere)}, system).config_files(CLIENTS[client]) == [
        elsewhere / inside
    ]
    unset, empty = (Host(tmp_path, variables, system) for variables in ({}, {variable: ""}))
    assert empty.config_files(CLIENTS[client]) == unset.config_files(CLIENTS[client])


def test_lm_studio_follows_its_pointer(tmp_path):
    (tmp_path / ".lmstudio-home-pointer").write_text(f"{tmp_path / '模型'}\r\n", encoding="utf-8")
    assert Host(tmp_path, {}, "linux").config_files(CLIENTS["lm-studio"]) == [tmp_path / "模型/mcp.json"]


def test_antigravity_is_not_taken_for_gemini(tmp_path):
    make(tmp_path, ".gemini/config/")
    assert not Host(tmp_path, {}, "linux").is_installed(CLIENTS["gemini"])
