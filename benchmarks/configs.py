"""How long `phonedock install` and `uninstall` take on large config files, from start to exit."""

import json
import statistics

from benchmarks.cli import milliseconds
from benchmarks.harness import isolate, print_table, scratch_computer
from tests.installers.sample_files import write_config

ROUNDS = 3


def claude_code_state(megabytes):
    history = [
        {"display": f"fix the 测试 in step {step}, see http://x/y", "pastedContents": {}}
        for step in range(20)
    ]
    project = {"allowedTools": [], "history": history, "mcpServers": {}, "lastCost": 0.0123}
    count = int(megabytes * 2**20 / len(json.dumps({"a": {"b": project}}, indent=2)))
    projects = {f"/home/sam/project-{number}": project for number in range(count)}
    return json.dumps({"projects": projects, "mcpServers": {}}, indent=2, ensure_ascii=False)


def repeated(template, megabytes):
    return "".join(template.format(number) for number in range(int(megabytes * 2**20 / len(template))))


FILES = [
    ("claude-code", claude_code_state, (0.01, 5, 50)),
    ("zed", lambda size: "{\n" + repeated('  "setting {}": ["a", 1.0], // why\n', size) + "}\n", (0.01, 5)),
    (
        "codex",
        lambda size: repeated('[projects."/home/sam/{}"]\ntrust_level = "trusted"\n\n', size),
        (0.01, 1),
    ),
    ("goose", lambda size: "extensions:\n" + repeated("  tool{}:\n    cmd: x # why\n", size), (0.01, 0.1)),
]


def main():
    isolate()
    rows = {}
    for client, make, sizes in FILES:
        for size in sizes:
            with scratch_computer():
                original = make(size).encode()
                path = write_config(client, original)
                rounds = [
                    [milliseconds(command, client, "--serverkit") for command in ("install", "uninstall")]
                    for _ in range(ROUNDS)
                ]
                assert path.read_bytes() == original
            medians = map(statistics.median, zip(*rounds, strict=True))
            rows[f"{client}, {len(original) / 2**20:.2f} MB"] = dict(
                zip(("install", "uninstall"), medians, strict=True)
            )
    print_table("File, ms", rows)


if __name__ == "__main__":
    main()
