apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: directory, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: plain
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: directory-recurse, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: plain/deep
    directory: {recurse: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: directory-patterns, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: plain
    directory: {recurse: true, include: '{*.yaml,deep/er/thre?.yml}', exclude: '{objects.yaml,*/two.yaml}'}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: detected-kustomize, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: both
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: declared-helm, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: both
    helm: {releaseName: any}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: empty-blocks, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: both
    helm: {valueFiles: []}
    directory: {recurse: false, jsonnet: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: charts/full
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-skips, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: charts/full
    helm: {skipCrds: true, skipTests: true, skipSchemaValidation: true, values: 'port: text'}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-names, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: charts/probe
    helm:
      releaseName: renamed
      namespace: rendered
      kubeVersion: v1.29.3-eks
      apiVersions: [example.com/v1]
      values: "showCapabilities: true"
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-no-namespace, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster}
  source:
    repoURL: https://git.example.com/shop.git
    path: charts/probe
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-layers, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: charts/probe
    helm:
      valueFiles: [/values/shared.yaml, values-prod.yaml, absent.yaml, ../../values/shared.yaml]
      ignoreMissingValueFiles: true
      values: |
        sizes: {small: null, medium: 5}
        answer: yes
        list: [a, b]
      fileParameters:
      - {name: note, path: ../../values/note.txt}
      parameters:
      - {name: note, value: loses}
      - {name: both, value: "1", forceString: true}
      - {name: both, value: "2"}
      - {name: repeated, value: first}
      - {name: repeated, value: "7"}
      - {name: commas, value: 'a,b\,c'}
      - {name: braces, value: "{a,b}"}
      - {name: "list[1]", value: z}
      - {name: 'dotted\.key', value: "true"}
      - {name: empty}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-values-object, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: charts/probe
    helm:
      values: "ignored: true"
      valuesObject: {colour: null, big: 10000000, text: "007"}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-globs, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: charts/probe
    helm:
      valueFiles: [/values/layers/d.yaml, /values/layers/**/*.yaml, none-*.yaml]
      ignoreMissingValueFiles: true
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-variables, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: charts/probe
    targetRevision: HEAD
    helm:
      valueFiles: [/values/$ARGOCD_APP_NAME.yaml]
      parameters:
      - {name: where, value: "${ARGOCD_APP_NAMESPACE}/$ARGOCD_APP_PROJECT_NAME"}
      - {name: source, value: $ARGOCD_APP_SOURCE_PATH@$ARGOCD_APP_SOURCE_TARGET_REVISION}
      - {name: odd, value: "a$$b $UNSET $1x $ $. ${} ${a b} ${open $"}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: helm-overrides, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: charts/overridden
    helm:
      valuesObject: {kept: 1, dropped: 1}
      parameters: [{name: replaced, value: "1"}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: chart-repository, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://charts.example.com
    chart: probe
    targetRevision: 1.2.0
    helm:
      valueFiles: [values-prod.yaml]
      parameters: [{name: revision, value: $ARGOCD_APP_REVISION}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: sources-ref, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  sources:
  - repoURL: https://charts.example.com
    chart: probe
    targetRevision: 1.x
    helm:
      valueFiles: [$config/values/shared.yaml, $config/values/layers/*.yaml]
      fileParameters: [{name: note, path: $config/values/note.txt}]
  - {repoURL: https://git.example.com/shop.git, ref: config}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: sources-last-wins, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  sources:
  - {repoURL: https://git.example.com/shop.git, path: plain/deep, ref: deep}
  - {repoURL: https://git.example.com/shop.git, path: twin}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: kustomize/web
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-edits, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: kustomize/web
    kustomize:
      namePrefix: app-
      nameSuffix: -v2
      namespace: edited
      images: ["web=*:$ARGOCD_APP_NAME", "proxy:2.0", "agent=other/agent@sha256:abc"]
      replicas: [{name: web, count: "5"}]
      commonLabels: {instance: $ARGOCD_APP_NAME}
      commonAnnotations: {literal: $ARGOCD_APP_NAME, url: "https://example.com/a,b", quoted: '"q"'}
      patches:
      - patch: '[{"op": "replace", "path": "/spec/minReadySeconds", "value": 9}]'
        target: {kind: Deployment}
      - path: pause.yaml
        target: {name: web}
      components: [../extra, ../absent, ../extra]
      ignoreMissingComponents: true
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-forced, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: kustomize/web
    kustomize:
      commonLabels: {tier: back}
      forceCommonLabels: true
      labelWithoutSelector: true
      commonAnnotations: {owner: $ARGOCD_APP_NAMESPACE}
      forceCommonAnnotations: true
      commonAnnotationsEnvsubst: true
      replicas: [{name: web, count: 0}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-template-labels, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: kustomize/web
    kustomize:
      commonLabels: {tier: back}
      labelWithoutSelector: true
      labelIncludeTemplates: true
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-chart, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: kustomize/chart
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-chart-namespace, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: kustomize/chart
    kustomize: {namespace: edited}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-capabilities, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  source:
    repoURL: https://git.example.com/shop.git
    path: kustomize/capabilities
    kustomize: {kubeVersion: 1.29.3, apiVersions: [example.com/v1]}
