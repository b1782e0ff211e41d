"""The rules whose mistakes a build notices while it works. `check` has the others."""

from pykustomize.base.reports import Rule

IGNORED_PATCH = Rule(
    "ignored-patch",
    "Part of a merge patch has no effect, or its directive reaches the output",
    """
    ```yaml
    ports:
    - {port: 80, targetPort: 9000}  # dropped, since the Service's port says `protocol: TCP`
    ```

    - A port with no `protocol` does not merge beside ports that have one, nor the reverse. Give the
      protocol on every port.
    - An item is lost if it lacks its merge key, such as a mount's `mountPath`. Give the key, and
      give each item and key only once.
    - `$patch: replace` does nothing on a list's item or on the whole object. Set the unwanted
      fields to null.
    - `$patch: delete` does nothing for an item that no target has. Correct it, or take it out.
    - `{}` and `[]` empty nothing. Write null, or put `$patch: replace` inside.
    - Under a `target`, a null label or annotation becomes the text `null`. Take out the `target`.
    - A patch cannot set a new namespace, name or kind by itself. Use a JSON patch or, for the last
      two, `allowNameChange` or `allowKindChange`.
    - `$retainKeys`, `$setElementOrder` and `$deleteFromPrimitiveList` are printed as fields, as is
      `$patch` in a list that does not merge. Use a JSON patch.
    """,
    spares_used_settings=True,
)

LOST_FIELDS = Rule(
    "lost-fields",
    "A patch replaces a list of named items, and drops their other fields",
    """
    kustomize merges a list by name only where its schema says so. It replaces the lists of a custom
    resource, and those of every kind once the build names an `openapi` file that lacks Kubernetes'
    own definitions.

    ```yaml
    containers:  # of a Rollout
    - name: web  # loses its image and its ports
      env: [{name: MODE, value: live}]
    ```

    Repeat the fields in the patch, use a JSON patch, or give the merge keys in an `openapi` file.

    A patch is taken to leave things out by choice if it only repeats some of the items exactly, or
    puts new references in place of the old, as in `parentRefs`. So is one that repeats most of the
    list's values, if those are 20 or more or it changes none. All new names, in a list that no kind
    merges, give only a hint.
    """,
)

OVERREACH = Rule(
    "overreach",
    "Labels, a namespace or a delete patch change more than was meant",
    """
    ```yaml
    patches:
    - target: {kind: ConfigMap}  # deletes every ConfigMap, not only b
      patch: '{$patch: delete, apiVersion: v1, kind: ConfigMap, metadata: {name: b}}'
    ```

    - If a delete patch names one object and its target selects more, all of them go. Name the
      object in the target. A dummy name, or a target with a label selector, is taken as meant.
    - `$patch: delete` empties a list if its item lacks the merge key. Beside a key, or as an item
      of its own, it removes the whole mapping or list. Put it in an item that has its key, or set
      the unwanted key to null.
    - Labels also go into a NetworkPolicy's peer that selects pods from elsewhere. Write the peer
      with `matchExpressions`, or use `includeTemplates` without `includeSelectors`.
    - `namespace` moves a subject named `default` out of a namespace that the build has nothing in.
      Use a NamespaceTransformer with `setRoleBindingSubjects: none`.
    - `namespace` moves the binding of `extension-apiserver-authentication-reader` out of
      `kube-system`. Use a NamespaceTransformer with `unsetOnly: true`.
    """,
)

UNUSED_PATCH = Rule(
    "unused-patch",
    "A patch's target selects nothing",
    """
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
    [`helmChartOverrides`](overrides.md), which kustomize does not have. A kustomization that itself
    gives the two different namespaces is no finding.

    Under [Argo CD](argo-cd.md#namespaces), it also finds a chart that is rendered for one
    namespace, while objects of it go to the destination's. Give the chart the destination's
    namespace.
    """,
)

FLOAT_TEXT = Rule(
    "float-text",
    "A whole number is printed into text as 2.0260314e+07",
    """
    Helm reads each number in the values as a float, and templates print those from a million up
    with an exponent.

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
    kustomize takes all that follows `=` as the value: quotes, white space at either end, a
    ` # comment`, and the lines after a lone CR.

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
    ```yaml
    valuesInline: {replicaCont: 5}  # the chart reads replicaCount
    ```

    Helm passes over such a key in silence. Correct it, or remove it. Like the next two rules, this
    one looks at entries, values files and overrides, and with `--follow` at HelmReleases and
    Applications. It also reports an Application's `values` beside a `valuesObject`, which makes
    Argo CD ignore them all.

    The rule follows every branch of the templates, and then renders again without the key, so it
    never reports one that changes the output. It passes over a key that:

    - is under a feature that is off, or in a mapping that is printed whole, as istiod prints all of
      its values;
    - is read by a subchart, a `condition`, `tags` or `import-values`, or through `tpl`;
    - holds a YAML anchor, or is also put by an alias where it is read;
    - is in the chart's own values.yaml, unless you changed it and no template names it;
    - is in a shared values file, and is read by any release of the run.
    """,
    spares_used_settings=True,
)
