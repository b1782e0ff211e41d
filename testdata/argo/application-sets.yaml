apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: list, namespace: argocd}
spec:
  generators:
  - list:
      elements:
      - {env: dev, values: {size: s}}
      - {env: prod, values: {size: l}}
      elementsYaml: "[{env: text, count: 1}]"
  template:
    metadata:
      name: 'shop-{{env}}'
      annotations:
        size: '{{ values.size }} {{count}} {{ unknown }} {{}}'
        '{{env}}/key': templated
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: list-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements:
      - {env: Dev_1, count: 2000000, tags: [a, b], nested: {one: 1}}
  template:
    metadata:
      name: '{{ normalize .env }}'
      annotations:
        types: '{{ .count }} {{ .tags }} {{ .absent }} {{ .absent.below }} {{ .absent.below | default "d" }}'
        yaml: '{{ toYaml .nested }} {{ (fromYaml "a: b").a }} {{ fromYamlArray "[x]" }}'
        slugs: '{{ slugify "Feat/My..long__branch 1" }} {{ slugify 12 "feat/my-longer-branch" }} {{ slugify 8 false "feat/my-longer" }} {{ slugify 3 "feature-x" }} {{ slugify 7 "feat-my-x" }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
  syncPolicy: {preserveResourcesOnDeletion: true}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: directories, namespace: argocd}
spec:
  generators:
  - git:
      repoURL: https://git.example.com/shop.git
      revision: HEAD
      directories: [{path: apps/old, exclude: true}, {path: apps/*}]
      values: {greeting: 'hello {{path.basename}}'}
  template:
    metadata:
      name: '{{path.basenameNormalized}}'
      annotations:
        path: '{{path}} {{path[0]}} {{path.basename}} {{values.greeting}}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: '{{path[0]}}'}
      source: {repoURL: https://git.example.com/shop.git, path: '{{path}}'}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: directories-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: https://git.example.com/shop.git
      revision: HEAD
      directories: [{path: 'apps/[st]*/*'}, {path: twin}]
      pathParamPrefix: app
      values: {top: '{{ index .app.path.segments 0 }}'}
  template:
    metadata:
      name: '{{ .app.path.basename }}'
      annotations:
        row: '{{ toJson . }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: files, namespace: argocd}
spec:
  generators:
  - git:
      repoURL: https://git.example.com/shop.git
      revision: HEAD
      files: [{path: environments/**/config.json}]
  template:
    metadata:
      name: '{{env}}'
      annotations:
        cluster: '{{cluster.owner}} {{cluster.nodes}} {{cluster.memory}} {{cluster.spot}} {{cluster.zones.0}}'
        path: '{{path}} {{path[1]}} {{path.basename}} {{path.filename}} {{path.filenameNormalized}}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: files-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: https://git.example.com/shop.git
      revision: HEAD
      files: [{path: environments/*.yaml}, {path: environments/*.json}, {path: environments/eu, exclude: true}]
  template:
    metadata:
      name: '{{ .env | default "empty" }}'
      annotations:
        row: '{{ toJson . }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters, namespace: argocd}
spec:
  generators:
  - clusters:
      values: {of: '{{name}}'}
  template:
    metadata:
      name: '{{nameNormalized}}'
      annotations:
        cluster: '{{name}} {{server}} {{project}} {{metadata.labels.env}} {{metadata.annotations.note}} {{values.of}}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - clusters:
      selector:
        matchExpressions: [{key: env, operator: In, values: [prod, test]}, {key: paused, operator: DoesNotExist}]
  template:
    metadata:
      name: '{{ .nameNormalized }}'
      annotations:
        row: '{{ toJson . }}'
        absent: '{{ index .metadata.labels "absent" }}|{{ .metadata.labels.absent }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters-flat, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - clusters:
      flatList: true
      selector: {matchLabels: {env: dev}}
  template:
    metadata:
      name: 'all'
      annotations:
        row: '{{ toJson . }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix, namespace: argocd}
spec:
  generators:
  - matrix:
      generators:
      - list:
          elements: [{folder: dev}, {folder: eu/prod}]
      - git:
          repoURL: https://git.example.com/shop.git
          revision: HEAD
          files: [{path: 'environments/{{folder}}/config.json'}]
          values: {both: '{{env}}'}
  template:
    metadata:
      name: '{{env}}'
      annotations:
        row: '{{folder}} {{cluster.owner}} {{values.both}}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - git:
          repoURL: https://git.example.com/shop.git
          revision: HEAD
          files: [{path: environments/*/config.json}]
      - list:
          elements: [{app: fixed, env: loses, cluster: {owner: loses, added: '{{ .env }}'}}]
          elementsYaml: '{{ toJson .apps }}'
    selector:
      matchExpressions: [{key: app, operator: NotIn, values: [x]}, {key: cluster.nodes, operator: Exists}]
  template:
    metadata:
      name: '{{ .env }}-{{ .app }}'
      annotations:
        cluster: '{{ toJson .cluster }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
  goTemplateOptions: [missingkey=error]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: merge, namespace: argocd}
spec:
  generators:
  - merge:
      mergeKeys: [name]
      generators:
      - clusters:
          values: {size: s, colour: red}
      - list:
          elements: [{name: dev, values.size: l}, {name: absent, values.size: m}]
  template:
    metadata:
      name: '{{nameNormalized}}'
      annotations:
        row: '{{values.size}} {{values.colour}}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: merge-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - merge:
          mergeKeys: [name]
          generators:
          - clusters:
              values: {size: s, colour: red}
          - clusters:
              selector: {matchLabels: {env: dev}}
              values: {size: l}
          - list:
              elements: [{name: Prod_EU, project: ""}]
      - list:
          elements: [{app: one, url: "https://a"}, {app: two, url: "https://b"}]
        selector: {matchLabels: {url: "https://b"}}
  template:
    metadata:
      name: '{{ .nameNormalized }}-{{ .app }}'
      annotations:
        row: '{{ toJson .values }} {{ .server }} {{ .project }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: templates, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - list:
      elements: [{env: own, auto: true}]
      template:
        metadata:
          labels: {from: generator}
          finalizers: [example.com/own]
        spec:
          project: ""
          destination: {namespace: other}
          source:
            repoURL: ""
            helm: {valuesObject: {whole: true}}
  - list:
      elements: [{env: shared, auto: false}]
  template:
    metadata:
      name: '{{ .env }}'
      annotations:
        dropped: by the patch
        kept: always
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source:
        repoURL: https://git.example.com/shop.git
        path: charts/probe
        helm:
          valuesObject: {env: '{{ .env }}', count: 2, colour: null}
  templatePatch: |
    metadata:
      annotations: {dropped: null}
      finalizers: [example.com/patched]
    spec:
      project: ignored
      {{- if .auto }}
      syncPolicy: {automated: {prune: true}}
      {{- end }}
