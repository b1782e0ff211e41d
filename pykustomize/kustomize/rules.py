"""The rules whose mistakes a build notices while it works. `check` has the others."""

from pykustomize.base.reports import Rule

IGNORED_PATCH = Rule(
    "ignored-patch",
    "Part of a merge patch has no effect, or its directive reaches the output",
    """
    Part of a merge patch has no effect, or its directive is printed as a field.

    ```yaml
    ports:
    - {port: 80, targetPort: 9000}  # dropped, since the Service's port says `protocol: TCP`
    ```

    - A port with no `protocol` beside ports with one, or the reverse. Give it on every port.
    - `$patch: replace` on a list's item or on the whole object. Set the unwanted fields to null.
    - An item without its merge key, such as a mount with no `mountPath`. Give the key.
    - An item or a key twice. Give it once.
    - `$patch: delete` for an item that no target has. Correct it, or take it out.
    - `{}` or `[]`, which empties nothing. Write null, or `$patch: replace` inside.
    - A null label or annotation under a `target`, which becomes the text `null`. Take out the
      `target`.
    - A new namespace, or nothing but a new name or kind. Use `allowNameChange` or
      `allowKindChange`, or a JSON patch.
    - `$retainKeys`, `$setElementOrder`, `$deleteFromPrimitiveList`, or `$patch` in a list that does
      not merge. Use a JSON patch.
    """,
    spares_used_settings=True,
)

LOST_FIELDS = Rule(
    "lost-fields",
    "A patch replaces a list of named items, and drops their other fields",
    """
    kustomize merges a list by name only where its schema says so. In a custom resource it replaces
    the list. So it does in every kind once any kustomization of the build names an `openapi` file
    that lacks Kubernetes' own definitions.

    ```yaml
    kind: Rollout
    spec:
      template:
        spec:
          containers:
          - name: web  # loses its image and its ports
            env: [{name: MODE, value: live}]
    ```

    Repeat the fields in the patch, use a JSON patch, or give the merge keys in an `openapi` file. A
    patch is taken to leave things out by choice in these cases:

    - It repeats some of the items exactly, and has no others.
    - It repeats most of the list's values, and those are 20 or more, or it changes none.
    - It puts new references in place of the old, as in `parentRefs` or `subjects`.
    """,
)

OVERREACH = Rule(
    "overreach",
    "Labels, a namespace or a delete patch change more than was meant",
    """
    A step changes more than it was meant to.

    ```yaml
    patches:
    - target: {kind: ConfigMap}  # deletes every ConfigMap, not only b
      patch: '{$patch: delete, apiVersion: v1, kind: ConfigMap, metadata: {name: b}}'
    ```

    - Labels go into a NetworkPolicy's peer that selects pods from elsewhere. Write the peer with
      `matchExpressions`, or use `includeTemplates` without `includeSelectors`.
    - `namespace` moves a subject named `default` out of a namespace that the build has nothing in.
      Use a NamespaceTransformer with `setRoleBindingSubjects: none`.
    - `namespace` moves the binding of `extension-apiserver-authentication-reader` out of
      `kube-system`. Use a NamespaceTransformer with `unsetOnly: true`.
    - A delete patch names one object, and its target selects more. Name the object in the target.
    - A list's item has `$patch: delete` but not its merge key, which empties the list. Give the
      key.
    - `$patch: delete` stands beside a key, or as an item of its own, and removes the whole mapping
      or list. Set the key to null, or put the directive in the item.

    A delete patch with a dummy name, or a target with a label selector, is taken as meant.
    """,
)

UNUSED_PATCH = Rule(
    "unused-patch",
    "A patch's target selects nothing",
    """
    A patch's target selects nothing.

    ```yaml
    namePrefix: prod-
    patches:
    - path: replicas.yaml
      target: {name: prod-web}  # patches run before this kustomization's prefix
    ```

    Correct the target, or remove the patch. It is only a hint if the target is commented out or
    deleted by another patch, if a file listed beside it is still empty, or if objects opt in: by an
    annotation or, in a Component, a label.
    """,
    needs_whole_build=True,
    spares_used_settings=True,
)

SPLIT_RELEASE = Rule(
    "split-release",
    "A chart ends up in another namespace than the resources beside it",
    """
    An overlay moves resources away from the [pinned release](namespaces.md) that they were beside.

    ```yaml
    resources: [../base]  # has a chart with `namespace: web`, and a Secret in web
    namespace: prod       # moves only the Secret
    ```

    Take `namespace` out of the chart's entry. Or move the release with
    [`helmChartOverrides`](overrides.md), which kustomize does not have.
    """,
)

FLOAT_TEXT = Rule(
    "float-text",
    "A whole number is printed into text as 2.0260314e+07",
    """
    A whole number is printed into text as `2.0260314e+07`. Helm reads each number in the values as
    a float, and templates print those from a million up with an exponent.

    ```yaml
    valuesInline: {tag: 20260314}  # gives the image web:2.0260314e+07
    ```

    Put it in quotes, also where you repeat a chart's default to mend it. If the chart's schema
    wants a number, or a template computed it, patch the field or have the template use `int64`.

    The rule also looks inside the base64 of a Secret's `data` and a ConfigMap's `binaryData`. A
    number that the output uses as a number is no finding, nor is text that was written with an
    exponent.
    """,
)

IGNORED_VERSION = Rule(
    "ignored-version",
    "A local chart does not have the version that is asked for",
    """
    A chart is already under `chartHome`, so it is used whatever `version` says.

    ```yaml
    helmCharts:
    - {name: shop, version: 2.0.0}  # charts/shop is 1.0.0
    ```

    Update the local chart, or correct the version.
    """,
)

ENV_FILE_TEXT = Rule(
    "env-file-text",
    "An env file's quotes, spaces or comment become part of a value",
    """
    kustomize takes all that follows `=` as the value: quotes, white space at either end, a ` #
    comment`, and the lines after a lone CR.

    ```text
    USER="shop"
    ```

    Write `USER=shop`, put comments on lines of their own, and save the file with LF or CRLF. If the
    text is meant, put the ignore comment on the line above, or on the file's entry under `envs`.
    """,
)
UNUSED_VALUE = Rule(
    "unused-value",
    "A value is set that the chart cannot read",
    """
    A key is set that the chart cannot read. Helm passes over it in silence.

    ```yaml
    valuesInline: {replicaCont: 5}  # the chart reads replicaCount
    ```

    Correct the key, or remove it. The finding names the topmost such key, and the nearest one that
    the chart has. Like the next two rules, it looks at entries, values files and overrides, and
    with `--follow` at HelmReleases and Applications. It also reports an Application's `values`
    beside a `valuesObject`, which makes Argo CD ignore them all.

    The rule follows every branch of the templates, and then renders again without the key, so it
    never reports one that changes the output. These are no findings:

    - A key under a feature that is off, or inside a mapping that is printed whole, such as
      `resources`. So a chart that prints all of its values, as istiod does, gets no findings.
    - A key that is read by a subchart, a `condition`, `tags` or `import-values`, or through `tpl`.
    - A key that holds a YAML anchor, or that an alias also puts where it is read.
    - A key of the chart's own values.yaml, unless you changed it and no template names it.
    - A key in a shared values file, if any release in the run reads it.
    """,
    spares_used_settings=True,
)
