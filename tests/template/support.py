from pykustomize.template import Function, TemplateSet


def template_set():
    """A set with `include` and `tpl`, which the package leaves to its user."""
    templates = TemplateSet(
        {
            "include": Function(lambda name, data: templates.execute(name, data), "string, any"),
            "tpl": Function(lambda text, data: templates.execute_source(text, data), "string, any"),
        }
    )
    return templates


def render(source, data=None):
    templates = template_set()
    templates.parse("main", source, "main.yaml")
    return templates.execute("main", data)
