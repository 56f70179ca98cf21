"""Editors that change one value in a JSON, TOML or YAML text and keep every other character."""

from phonedock_installers.clients import DialectName
from phonedock_installers.dialects.base import Document


def parse(dialect: DialectName, text: str) -> Document:
    """Each parser is imported on demand: most people have only JSON files."""
    if dialect == "toml":
        from phonedock_installers.dialects.toml import TomlDocument

        return TomlDocument(text)
    if dialect == "yaml":
        from phonedock_installers.dialects.yaml import YamlDocument

        return YamlDocument(text)
    from phonedock_installers.dialects.jsonc import JsonDocument

    return JsonDocument(text, comments=dialect != "json", trailing_commas=dialect == "jsonc")
