"""Finds one of the Node programs in a command line, behind whatever launchers and shells start it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_FOLDER = r"(?:.*[\\/])?"
_SHELLS = r"cmd|powershell|pwsh|(?:ba|z|da|fi)?sh"
_SHELL = re.compile(rf"(?i){_FOLDER}(?:{_SHELLS})(?:\.exe)?")
_SCRIPT_FOLLOWS = re.compile(r"(?i)/[ck]|-command|-[il]*c[il]*|-e?u?c")
# The words that may come before the program itself, as in `mise exec node@22 -- npx -y PROGRAM`.
_LAUNCHER = re.compile(
    rf"(?i){_FOLDER}(?:{_SHELLS}|npx|npm|node|nodejs|pnpm|pnpx|yarn|bun|bunx|deno|tsx|corepack|np[xm]-cli"
    r"|volta|fnm|nvm|nvm-exec|mise|asdf|env|cross-env|dotenv|dotenv-cli|wsl)(?:\.\w+|@[\w.]+)?"
    r"|exec|dlx|run|use|x|set|export|call|v?\d[\d.]*|default|/\w|-.*"
)
_FOLDER_OPTIONS = {"--prefix", "--cwd", "--dir"}
_OPTIONS_WITH_VALUE = _FOLDER_OPTIONS | {
    *("-p", "--package", "--registry", "--cache", "--env-file", "--using", "--node"),
    *("-d", "--distribution", "-u", "--user", "-executionpolicy", "-windowstyle"),
}
_PROGRAM = re.compile(
    r"(?i)(?!@)(?:.*[\\/:])?(autojs6-mcp-bridge|serverkit-mcp|mcp-remote)"
    r"(?:-main|-master|-[\d.]+)?(?:[@#][^\\/]*|\.\w+)?(?:[\\/].*\.[cm]?[jt]s|[\\/])?"
)
_ABSOLUTE = re.compile(r"[A-Za-z]:[\\/]|[\\/~%$]")
_ASSIGNMENT = re.compile(r"(?:\$env:)?(\w+)=(.*)", re.DOTALL)
_SHELL_PART = re.compile(
    r"(?P<redirection>[\d&]?>[>&]?[ \t]*(?:\"[^\"]*\"|[^\s&;|]+))|(?P<separator>[&;|\n]+)"
    r"""|(?:"[^"]*"|'[^']*'|\$\([^)]*\)|`[^`]*`|[^\s&;|>"'])+"""
)
# These only prepare the shell for Node, which is no longer needed.
_PREPARATION = re.compile(r"source|\\?\.|\[\[?|test|eval|unset|chcp|sleep|true|\$\w+=.*")


@dataclass
class Launch:
    program: str = ""  # empty if it is none that we know
    arguments: list[str] = field(default_factory=list, repr=False)
    variables: dict[str, str] = field(default_factory=dict, repr=False)
    folder: str = ""  # the last one changed to
    other_commands: list[list[str]] = field(default_factory=list, repr=False)


def read_launch(words: list[str], folder: str = "") -> Launch:
    launch = Launch(folder=folder)
    commands = _split(words) if words and _is_script(words[0]) else [words]  # some apps take a whole line
    for command in (inner for outer in commands for inner in _commands(outer)):
        if not (rest := _past_launchers(command, launch)):
            continue
        if rest[0].lower() in ("cd", "pushd", "set-location"):
            launch.folder = rest[-1]
        elif not launch.program and (program := _program_started(rest[0], launch.folder)):
            launch.program, launch.arguments = program, [word for word in rest[1:] if word != "--"]
        elif not _PREPARATION.fullmatch(rest[0]):
            launch.other_commands.append(rest)
    return launch


def program_at(path: str) -> str:
    """The known program that a package name, a folder or a script's path stands for, if any."""
    found = _PROGRAM.fullmatch(path)
    return found[1].lower() if found else ""


def _program_started(word: str, folder: str) -> str:
    is_its_script = word in ("start", "./") or (
        not _ABSOLUTE.match(word) and re.search(r"\.[cm]?[jt]s$", word)
    )
    return program_at(word) or (program_at(folder) if is_its_script else "")


def _past_launchers(words: list[str], launch: Launch) -> list[str]:
    """Notes in `launch` the variables and the folder that the launchers set."""
    option = ""
    for index, word in enumerate(words):
        if option in _FOLDER_OPTIONS:
            launch.folder = word
        elif assignment := _ASSIGNMENT.fullmatch(word):
            launch.variables[assignment[1]] = assignment[2]
        elif not (option in _OPTIONS_WITH_VALUE or _LAUNCHER.fullmatch(word) or word.endswith(".env")):
            return words[index:]
        option = word.lower()
    return []


def _commands(words: list[str]) -> Iterator[list[str]]:
    """Each simple command that the line runs, with every shell's script taken apart."""
    # A shell behind anything else, such as ssh or docker, runs somewhere else.
    launchers = words[: len(words) - len(_past_launchers(words, Launch()))]
    for index, word in enumerate(launchers):
        if _SCRIPT_FOLLOWS.fullmatch(word) and any(map(_SHELL.fullmatch, words[:index])):
            yield words[:index]
            for command in _split(words[index + 1 :]):
                yield from _commands(command)
            return
    yield words


def _is_script(word: str) -> bool:
    """Tells `npx -y PROGRAM` from a path with a space in it."""
    is_path = _ABSOLUTE.match(word) and (_LAUNCHER.fullmatch(word) or program_at(word))
    return bool(re.search(r"&&|[;|\n\"]" if is_path else r"[\s&;|]", word))


def _split(words: list[str]) -> list[list[str]]:
    """The first word may be a whole script. Any after it are single words, or separators."""
    quoted = (
        word if " " not in word or (index == 0 and _is_script(word)) else f'"{word}"'
        for index, word in enumerate(words)
    )
    line = re.sub(r"(\$(?:env:)?\w+) *= *", r"\1=", " ".join(quoted).replace("\\\n", " "))
    commands: list[list[str]] = [[]]
    for part in _SHELL_PART.finditer(line):
        if part["separator"]:
            commands.append([])
        elif not part["redirection"]:
            commands[-1].append(re.sub(r""""([^"]*)"|'([^']*)'""", r"\1\2", part[0]))
    return commands
