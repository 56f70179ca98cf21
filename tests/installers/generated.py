"""Strategies for config files in every layout that people and programs produce."""

import json

from hypothesis import strategies as st

TRICKY = [
    "",
    "a",
    "//",
    "/* x */",
    "# no",
    ",}",
    '"',
    "\\",
    "'",
    "]",
    "笔记 ☕",
    "\u2028",
    "mcpServers",
    "a.b = {",
]
texts = st.sampled_from(TRICKY)
names = st.lists(st.sampled_from(["a", "b-2", "notes", "my.server", "笔记", "x y"]), unique=True, max_size=3)


@st.composite
def json_files(draw, container, *, comments, trailing_commas):
    newline = draw(st.sampled_from(["\n", "\r\n"]))
    gaps = ["", " ", "  ", newline, newline + "  ", newline + "\t", " " + newline * 2 + "    "]
    if comments:
        gaps += [f' // a "}}, {newline}', "/* {, */", f"/*{newline}//*/ ", f"{newline}  // it's{newline}"]
    gap = st.sampled_from(gaps)

    def joined(opening, items, closing):
        comma = "," + draw(gap) if items and trailing_commas and draw(st.booleans()) else ""
        inner = ",".join(draw(gap) + item + draw(gap) for item in items) or draw(gap)
        return opening + inner + comma + closing

    def mapping(pairs):
        return joined("{", [f"{string(key)}{draw(gap)}:{draw(gap)}{item}" for key, item in pairs], "}")

    def string(text):
        return json.dumps(text, ensure_ascii=draw(st.booleans()))

    def value(depth):
        match draw(st.integers(0, 3 if depth else 1)):
            case 0:
                return draw(st.sampled_from(["1.0", "1e-7", "-0", "9007199254740993", "null", "true"]))
            case 1:
                return string(draw(texts))
            case 2:
                return joined("[", [value(depth - 1) for _ in draw(names)], "]")
        return mapping([(key, value(depth - 1)) for key in draw(st.lists(texts, max_size=2))])

    pairs = [(name, value(2)) for name in draw(names)]
    if not pairs or draw(st.booleans()):
        servers = mapping([(name, mapping([("command", value(0))])) for name in draw(names)])
        pairs.insert(draw(st.integers(0, len(pairs))), (container, servers))
    return draw(gap) + mapping(pairs) + draw(gap)


_TOML_VALUES = [
    "10.0",
    "1979-05-27 07:32:00Z",
    "'C:\\Tools\\'",
    '"# \\" ] }"',
    '"""\n[mcp_servers.pixel]\nx = "\\"""\n""""',
    "'''\n# it's ''\n'''",
    '[\n  "a", # ], too\n  { b = [1] },\n]',
    "{ a.b = 1, 'c = d' = {} }",
]


@st.composite
def toml_files(draw):
    remark = st.sampled_from(["", "", '  # it\'s "x" ]', "\n", "\n\n# [mcp_servers.pixel]", " "])
    values = st.sampled_from(_TOML_VALUES)

    def key(name):
        return (
            name if name.isascii() and name.isalpha() else draw(st.sampled_from([f'"{name}"', f"'{name}'"]))
        )

    def body():
        return [f"{draw(st.sampled_from(['', '  ']))}{key(name)} = {draw(values)}" for name in draw(names)]

    servers, lines = [key(name) for name in draw(names)], body()
    inline = [f"{name} = {{ command = {draw(values)} }}" for name in servers]
    match draw(st.sampled_from(["tables", "inline", "inline lines", "dotted", "one table"])):
        case "inline":
            lines.append(f"mcp_servers = {{{', '.join(inline)}{draw(st.sampled_from(['', ' ']))}}}")
        case "inline lines":
            lines.append("mcp_servers = {\n" + "".join(f"  {item}, # }}\n" for item in inline) + "}")
        case "dotted":
            lines += [f"mcp_servers . {name}.command = 'x'" for name in servers]
        case "one table":
            lines += ["[mcp_servers]", *inline]
        case "tables":
            for name in servers:
                lines += [f"[ mcp_servers.{name} ]", *body(), f"[mcp_servers.{name}.env]"]
    for header in draw(st.lists(st.sampled_from(['[projects."/a]#"]', "[[hooks]]"]), unique=True)):
        lines += [header, *body()]
    text = "\n".join(line + draw(remark) for line in lines) + draw(st.sampled_from(["", "\n"]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@st.composite
def yaml_files(draw):
    step = draw(st.sampled_from(["  ", "    "]))
    values = [
        "1.0",
        "'it''s'",
        '"# a"  # b',
        "[a,\n@@b]",
        "{a: 1}",
        "|\n@@one\n\n@@# two",
        "\n@- a\n@- b: 1",
        "",
    ]

    def body(indent):
        lines = [f'{indent}"{name}": {draw(st.sampled_from(values))}' for name in draw(names)]
        remarks = st.sampled_from(["", "", "\n", "\n# extensions:"])
        return [line.replace("@@", indent + step).replace("@", indent) + draw(remarks) for line in lines]

    section = draw(st.sampled_from(["", "extensions:", "extensions: {}", "extensions: {a: {b: 1}}  # c"]))
    lines = [section]
    for name in draw(names) if section == "extensions:" else ():
        lines += [f"{step}{name}:", *body(step * 2)]
    lines = draw(st.permutations([lines, body("")]))
    text = draw(st.sampled_from(["", "---\n", "# top\n"])) + "\n".join(lines[0] + lines[1]) + "\n"
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def is_only_insertions(before, after):
    """Whether `after` is `before` with one piece of text put in, and at most one comma before it."""
    start = next((i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), len(before))
    candidates = [after] + (
        [after[:start] + after[start + 1 :]] if after[start : start + 1] in (",", b",") else []
    )
    for text in candidates:
        shared = next((i for i, (a, b) in enumerate(zip(before, text, strict=False)) if a != b), len(before))
        if text.endswith(before[shared:]):
            return True
    return False
