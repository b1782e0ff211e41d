"""What is secret: the one policy of `diff` and `explain`. docs/secrets.md states it for users.

A text is secret by its name (`names`), by its look (`looks`), by where it stands in a tree
(`spots`), or by where a chart prints it (`releases`). `policy` adds what was copied from those,
and is what the commands ask.
"""
