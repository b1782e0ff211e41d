"""Seeded generators of strings, trees and YAML texts, for the property tests."""

_WORDS = """
    a b key name x1 x02 x10 Z é 日本 a-b a_b a.b a/b http://h:80/p?q a#b a:b a,b -a ?a :a
    yes No on y ~ null true True 0 7 -3 +4 010 08 0x1F 0o7 0b1 1_0 1.0 1.10 .5 1e3 1:30
    2001-12-14 2001-1-2T3:04:05Z 2001-13-01 9007199254740993 18446744073709551616 = <<
"""
WORDS = _WORDS.split()
SIGNS = [
    *" \t\n'\"\\#:-?,[]{}&*!|>%@`",
    *[" ", " ", "  ", "\n", "\n\n", ": ", " #", "- ", "---", "..."],
]
RARE = ["\r", "\0", "\x1b", "\xa0", "\u2028", "\u200b", "\ufeff", "\ufffd", "😀"]
SYNTAX = [
    *"ab1~",
    "a: ",
    "b: ",
    "\n  ",
    "? ",
    "&x ",
    "*x",
    "!!int ",
    "<<: ",
    "\n---\n",
    "%TAG ",
    "\\u",
]


def string(random):
    length = random.choice([0, 1, 1, 2, 3, 5, 8, 40, 70])
    extras = random.choice([[" "], [" ", " ", "  "], [" ", "\n", "'"], SIGNS, SIGNS + RARE])
    return "".join(random.choice(random.choice([WORDS, extras])) for _ in range(length))


def tree(random, depth=0):
    kind = random.random() * (depth + 1)
    if kind < 0.7:
        keys = [random.choice([string(random), *random.sample(WORDS, 3)]) for _ in range(4)]
        return {key: tree(random, depth + 1) for key in keys[random.randrange(5) :] if key != "<<"}
    if kind < 1.1:
        return [tree(random, depth + 1) for _ in range(random.randrange(4))]
    number = random.randrange(-999, 999) / random.choice([1, 8, 1e9, 1e-9])
    return random.choice([string(random), string(random), string(random), None, True, number])


def document(random):
    """Return a text that is usually valid, and uses most of YAML's syntax."""
    start = random.choice(["", "", "", "# top\n", "---\n", "# top\n\n"])
    text = start + random.choice([_mapping, _mapping, _sequence])(random, 0, 0)
    return text if random.random() < 0.8 else text.rstrip("\n")


def damaged(random):
    text = document(random)
    for _ in range(random.randrange(1, 3)):
        at = random.randrange(len(text) + 1)
        added = random.choice(["", random.choice(SIGNS), random.choice(SIGNS + RARE + WORDS)])
        text = text[:at] + added + text[at + random.randrange(2) :]
    return text


def soup(random):
    """Return a few pieces of syntax in any order."""
    pieces = random.choices(SIGNS + RARE + SYNTAX * 2, k=random.randrange(1, 10))
    return random.choice(["", "a: ", "a:\n", "- ", "a: ["]) + "".join(pieces)


def _mapping(random, indent, depth):
    keys = random.sample(["a", "b", "c d", '"q"', "'r s' ", "e1", "-f", "on", "9"], 3)
    entries = [
        _between(random, indent) + " " * indent + key + ":" + _value(random, indent, depth, 0)
        for key in keys[random.randrange(3) :]
    ]
    if random.random() < 0.05:
        entries.insert(random.randrange(2), " " * indent + "<<: [{a: 1, m: 2}, {m: 3}]\n")
    return "".join(entries)


def _sequence(random, indent, depth):
    items = []
    for _ in range(random.randrange(1, 4)):
        if random.random() < 0.4 and depth < 3:
            inner = random.choice([_mapping, _mapping, _sequence])(random, indent + 2, depth + 1)
            value = " " + inner.lstrip(" ")
        else:
            value = _value(random, indent, depth, 1)
        items.append(_between(random, indent) + " " * indent + "-" + value)
    return "".join(items)


def _between(random, indent):
    if random.random() < 0.85:
        return ""
    return random.choice(["\n", "  \n", "# note\n", " " * indent + "# note\n"])


def _value(random, indent, depth, least_list_indent):
    start = random.choice([""] * 20 + [" &x", " &x", " !t", " !!str", " &x !t"])
    end = random.choice(["\n"] * 5 + [" \n", " # note\n"])
    margin = " " * (indent + random.randrange(1, 4))
    kind = random.randrange(14 if depth < 3 else 10)
    if kind < 4:
        return start + " " + _scalar(random, margin) + end
    if kind == 4:
        return start + end + margin + _scalar(random, margin) + "\n"
    if kind == 5:
        return start + " " + _flow(random, margin, 0) + end
    if kind < 8:
        header = random.choice("|>") + random.choice(["", "", "-", "+", "1", "1-", "+1"])
        lines = [margin + "one", margin + "two # 2 ", margin + " deep", margin + "\tt", margin, ""]
        body = [lines[0], *random.choices(lines, k=random.randrange(4))]
        return start + " " + header + end + "".join(line + "\n" for line in body)
    if kind < 10:
        return random.choice([start, start, " ''", " {}", " []", " ~", " *x"]) + end
    if kind < 12:
        return start + end + _mapping(random, len(margin), depth + 1)
    return start + end + _sequence(random, indent + least_list_indent + kind % 2, depth + 1)


def _scalar(random, margin):
    quote = random.choice(["", "", "'", '"'])
    joints = [" ", " ", "  ", "\t", "\n" + margin, " \n\n" + margin]
    if quote:
        joints += [": ", " #", "\n", "''"]
    if quote == '"':
        joints += ["\\n", '\\"', "\\\\", "\\u00e9", "\\\n" + margin, "\\ \n" + margin]
    words = random.choices(WORDS, k=random.choice([1, 1, 1, 2, 4]))
    return quote + words[0] + "".join(random.choice(joints) + word for word in words[1:]) + quote


def _flow(random, margin, depth):
    is_mapping = random.random() < 0.5
    items = []
    for key in random.sample(["a", '"b"', "c d", "1"], random.randrange(4)):
        nests = depth < 2 and random.random() < 0.3
        value = _flow(random, margin, depth + 1) if nests else _scalar(random, margin)
        items.append(f"{key}: {value}" if is_mapping else value)
    comma = random.choice([", ", ",", " , ", ",\n" + margin, ", # note\n" + margin])
    body = comma.join(items) + random.choice(["", "", " ", "\n", comma * bool(items)])
    return "{" + body + "}" if is_mapping else "[" + body + "]"
