apiVersion: example.com/v1
kind: Forms
metadata:
  name: forms-${COUNT}
  namespace: ${NAMESPACE:=apps}
  labels: {count: "n${COUNT}"}
spec:
  order: ["${WINNER}", "${LATER}", "${TOKEN}", "${LINES}"]
  types:
    number: "${COUNT}"
    boolean: ${FLAG}
    nothing: "${EMPTY}"
    kept: "007"
    date: 2024-01-02
    block: |
      ${COUNT}
  ${WINNER}: a key
  escapes: [$HOST, "$${HOST}", a$$b, "$$${COUNT}", "$(HOST)"]
  defaults: ["${X:=a}", "${X:-b}", "${X=c}", "${EMPTY=d}", "${X:+e}", "${X:?f}", "${X:=${COUNT}-g}"]
  cases: ["${HOST^}", "${HOST^^}", "${HOST,}", "${HOST,,}"]
  lengths: ["${#HOST}", "${HOST:5}", "${HOST:5:2}", "${HOST:${COUNT}}", "${HOST:99}x"]
  trimmed: ["${HOST#*.}", "${HOST##*.}", "${HOST%.*}", "${HOST%%.*}", "${PATHS##*/}"]
  replaced: ["${HOST/./-}", "${HOST//./-}", "${HOST/#shop/x}", "${HOST/%com/x}", '${PATHS//\//_}']
  long: a line that is long enough to be folded when it is printed, ${X:=with a default in several words} and more
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: by-annotation
  namespace: apps
  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}
data: {script: "${A[@]} $$"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: by-label
  namespace: apps
  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}
data: {script: "${HOST}"}
