"""Makes text from users' files safe to print."""


def harmless(text: str) -> str:
    """Spell out what could move a terminal's cursor, start a line or turn text around."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in text)
