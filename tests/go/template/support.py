from pykustomize.go.template import Function, TemplateSet


def template_set(chance=None):
    """A set with `include` and `tpl`, which the package leaves to its user."""
    templates = TemplateSet(
        {
            "include": Function(lambda name, data: templates.execute(name, data), "string, any"),
            "tpl": Function(lambda text, data: templates.execute_source(text, data), "string, any"),
        },
        chance,
    )
    return templates


def render(source, data=None, chance=None):
    templates = template_set(chance)
    templates.parse("main", source, "main.yaml")
    return templates.execute("main", data)


def sample_values():
    """Values as a chart has them: every number is a float."""
    return {
        "null": None,
        "text": "text",
        "zero": 0.0,
        "three": 3.0,
        "million": 1e6,
        "names": ["b", "a", "b"],
        "mixed": [1.0, "a", None, [2.0], {"k": "v"}],
        "map": {"a": 1.0, "inner": {"c": "d"}, "null": None},
    }


def evaluate(action):
    return render(f"{{{{ {action} }}}}", sample_values())
