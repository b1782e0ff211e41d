"""The rules whose mistakes are noticed while Flux and Argo CD objects are followed."""

from pykustomize.base.reports import Rule

UNSET_VARIABLE = Rule(
    "unset-variable",
    "A variable or a parameter is used that nothing sets",
    """
    With `--follow`, an object uses `${NAME}`, and its Flux Kustomization sets no such variable.
    Flux 2.9 refuses that, and earlier versions put in nothing. Set it, or write `$${NAME}` for the
    text itself. It is no finding if a ConfigMap or a Secret under `substituteFrom` is not at hand,
    and only a hint in Flux's own CRD.

    The rule also finds a parameter that an ApplicationSet's template prints, and that a row of its
    generators lacks. The Application gets `{{tier}}` as it stands or, with `goTemplate`,
    `<no value>`. Correct the name, or give the parameter in every row. In Helm values, patches and
    a plugin's inputs, a tag is taken to be meant for another program unless another row has its
    key, or it starts as a generator's keys do, such as `values.`.
    """,
)
