"""The AI apps that Phonedock can set up, one row each.

A path starts with a folder that `locations.Host` knows, or with an environment variable. One whose
folder does not exist on this system, or whose variable is not set, is skipped.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

DialectName = Literal["json", "json-with-comments", "jsonc", "toml", "yaml"]

# A minute more than the bridge waits, so that its explanation arrives before the app gives up.
CALL_SECONDS = 31 * 60


class Client(NamedTuple):
    id: str
    name: str
    files: tuple[str, ...]  # the first that exists is the one in use
    overrides: tuple[str, ...] = ()  # win when their variable is set
    merges_files: bool = False
    signs: tuple[str, ...] = ()  # besides its config file, what shows that the app is installed
    commands: tuple[str, ...] = ()  # the same, on PATH

    dialect: DialectName = "json"
    chokes_on_bom: bool = False
    locks_file: bool = False  # by making the folder FILE.lock

    container: str = "mcpServers"
    other_containers: tuple[tuple[str, ...], ...] = ()  # read, never added to; "*" is any key
    shape: Literal["plain", "command-list", "named"] = "plain"
    required: Mapping[str, object] = {}
    defaults: Mapping[str, object] = {}  # the person may change these
    env_key: str = "env"

    afterwards: Literal["quit", "restart", "refresh", "nothing"] = "restart"
    erasing_program: str | None = None  # matches the path of a program that may overwrite our edit as it runs
    passes_environment: bool = False


_STDIO = {"type": "stdio"}
_CLINE_3 = "{app}/Code/User/globalStorage/saoudrizwan.claude-dev"

_ROWS = (
    Client(
        "claude-desktop",
        "Claude Desktop",
        files=(
            # The Store package's private copy hides the other file, so it is used but never created.
            "{localappdata}/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
            "{app}/Claude/claude_desktop_config.json",
        ),
        signs=("{app}/Claude", "{localappdata}/Packages/Claude_*"),
        chokes_on_bom=True,
        afterwards="quit",
        # Claude Code's program is called claude too, so case or folder tells them apart.
        erasing_program=r"(?i)(?-i:/Claude$)|/claude-desktop(/|$)"
        r"|/(AnthropicClaude|WindowsApps/Claude_[^/]*)/(app[^/]*/)?claude\.exe$",
    ),
    Client(
        "cursor",
        "Cursor",
        files=("{home}/.cursor/mcp.json",),
        signs=("{home}/.cursor",),
        dialect="json-with-comments",
        afterwards="nothing",
    ),
    Client(
        "claude-code",
        "Claude Code",
        files=("{home}/.claude.json",),
        overrides=("{CLAUDE_CONFIG_DIR}/.claude.json",),
        commands=("claude",),
        locks_file=True,
        other_containers=(("projects", "*", "mcpServers"),),
        required=_STDIO,
        passes_environment=True,
    ),
    Client(
        "codex",
        "Codex",
        files=("{home}/.codex/config.toml",),
        overrides=("{CODEX_HOME}/config.toml",),
        signs=("{home}/.codex",),
        commands=("codex",),
        dialect="toml",
        container="mcp_servers",
        defaults={
            "env_vars": ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"],
            "tool_timeout_sec": CALL_SECONDS,
        },
    ),
    Client(
        "vscode",
        "VS Code",
        files=("{app}/Code/User/mcp.json", "{app}/Code - Insiders/User/mcp.json"),
        signs=("{app}/Code/User", "{app}/Code - Insiders/User"),
        commands=("code",),
        dialect="jsonc",
        container="servers",
        required=_STDIO,
        afterwards="nothing",
        passes_environment=True,
    ),
    Client(
        "copilot",
        "Copilot CLI",
        files=("{home}/.copilot/mcp-config.json",),
        overrides=("{COPILOT_HOME}/mcp-config.json",),
        signs=("{home}/.copilot",),
        commands=("copilot",),
        required=_STDIO,
        defaults={"tools": ["*"]},
    ),
    Client(
        "gemini",
        "Gemini CLI",
        files=("{home}/.gemini/settings.json",),
        overrides=("{GEMINI_CLI_HOME}/.gemini/settings.json",),
        commands=("gemini",),
        dialect="json-with-comments",
        chokes_on_bom=True,
        defaults={"timeout": CALL_SECONDS * 1000},
        passes_environment=True,
    ),
    Client(
        "antigravity",
        "Antigravity",
        files=("{home}/.gemini/config/mcp_config.json", "{home}/.gemini/antigravity/mcp_config.json"),
        signs=("{home}/.gemini/config", "{home}/.gemini/antigravity"),
        commands=("agy",),
        afterwards="refresh",
    ),
    Client(
        "windsurf",
        "Windsurf",
        files=(
            "{appdata}/devin/mcp_config.json",
            "{config}/devin/mcp_config.json",
            "{home}/.codeium/windsurf/mcp_config.json",
        ),
        signs=("{appdata}/devin", "{config}/devin", "{home}/.codeium/windsurf"),
        afterwards="refresh",
    ),
    Client(
        "cline",
        "Cline",
        files=(
            "{home}/.cline/data/settings/cline_mcp_settings.json",
            _CLINE_3 + "/settings/cline_mcp_settings.json",
        ),
        overrides=("{CLINE_MCP_SETTINGS_PATH}", "{CLINE_DIR}/data/settings/cline_mcp_settings.json"),
        signs=("{home}/.cline/data", _CLINE_3),
        defaults={"timeout": CALL_SECONDS},
        afterwards="nothing",
    ),
    Client(
        "zed",
        "Zed",
        files=("{appdata}/Zed/settings.json", "{config}/zed/settings.json"),
        signs=("{appdata}/Zed", "{config}/zed"),
        dialect="jsonc",
        container="context_servers",
        defaults={"timeout": CALL_SECONDS},
        afterwards="nothing",
        passes_environment=True,
    ),
    Client(
        "lm-studio",
        "LM Studio",
        files=("{home}/.lmstudio/mcp.json", "{home}/.cache/lm-studio/mcp.json"),
        overrides=("{lmstudio}/mcp.json",),
        signs=("{lmstudio}", "{home}/.lmstudio", "{home}/.cache/lm-studio"),
    ),
    Client(
        "opencode",
        "OpenCode",
        files=("{xdg}/opencode/opencode.json", "{xdg}/opencode/opencode.jsonc"),
        merges_files=True,
        signs=("{xdg}/opencode",),
        commands=("opencode",),
        dialect="jsonc",
        container="mcp",
        other_containers=(("mcp", "servers"),),
        shape="command-list",
        required={"type": "local"},
        defaults={"timeout": CALL_SECONDS * 1000},
        env_key="environment",
        passes_environment=True,
    ),
    Client(
        "goose",
        "Goose",
        files=("{appdata}/Block/goose/config/config.yaml", "{config}/goose/config.yaml"),
        commands=("goose",),
        dialect="yaml",
        container="extensions",
        shape="named",
        required=_STDIO,
        defaults={"enabled": True, "timeout": CALL_SECONDS},
        env_key="envs",
    ),
)

CLIENTS: dict[str, Client] = {client.id: client for client in _ROWS}

# The form that most apps outside the table take, for "Copy entry".
OTHER = Client("other", "", files=())
