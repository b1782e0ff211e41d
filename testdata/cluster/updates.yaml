# Each object is changed in several ways. `old` and `new` are merge patches on it. `refused` is the
# field to blame, `only` the way of applying that alone refuses it, and `restarts` the field that
# replaces its pods. `before` is the minor version from which the change is taken. With `waits` the
# template changes, but no pod is replaced. With `invalid` a new object would be refused as well.
object:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a, tier: b}}
      spec:
        containers: [{name: c, image: "a:1", resources: {limits: {memory: 2Gi, cpu: 0.5}}}]
changes:
- {new: {spec: {replicas: 3}}}
- {new: {spec: {replica: 3}}, refused: spec.replica, invalid: true}
- {new: {spec: {selector: {matchLabels: {tier: b}}}}, refused: spec.selector.matchLabels.tier}
- {new: {spec: {selector: {matchExpressions: []}}}}
- {new: {spec: {strategy: {type: Recreate}}}, refused: spec.strategy.type, only: server-side}
- old: {spec: {strategy: {type: RollingUpdate}}}
  new: {spec: {strategy: {type: Recreate}}}
  refused: spec.strategy.type
  only: server-side
- old: {spec: {strategy: {rollingUpdate: {maxSurge: 1}}}}
  new: {spec: {strategy: {type: Recreate}}}
- {old: {spec: {strategy: {type: Recreate}}}}
- new: {spec: {template: {spec: {containers: [{name: c, image: "a:latest", resources: {limits: {memory: 2Gi, cpu: 0.5}}}]}}}}
  restarts: spec.template.spec.containers.[name=c].image
- new:
    spec:
      template:
        metadata: {annotations: {}}
        spec:
          dnsPolicy: ClusterFirst
          hostNetwork: false
          securityContext: {}
          tolerations: []
          containers:
          - {name: c, image: "a:1", imagePullPolicy: IfNotPresent, resources: {limits: {memory: 2048Mi, cpu: 500m}}}
- new: {spec: {template: {spec: {automountServiceAccountToken: false}}}}
  restarts: spec.template.spec.automountServiceAccountToken
- {old: {spec: {paused: true}}, new: {spec: {paused: true, template: {spec: {hostPID: true}}}}, waits: true}
- {new: {spec: {replicas: 0, template: {spec: {hostPID: true}}}}, waits: true}
- old: {spec: {template: {spec: {serviceAccountName: a}}}}
- old: {spec: {template: {spec: {serviceAccount: a}}}}
  new: {spec: {template: {spec: {serviceAccountName: a}}}}
---
object:
  apiVersion: apps/v1
  kind: StatefulSet
  spec:
    serviceName: a
    selector: {matchLabels: {app: a}}
    template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: "a:1"}]}}
    volumeClaimTemplates:
    - metadata: {name: d}
      spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
changes:
- {new: {spec: {serviceName: b}}, refused: spec.serviceName}
- {new: {spec: {podManagementPolicy: OrderedReady}}}
- {new: {spec: {podManagementPolicy: Parallel}}, refused: spec.podManagementPolicy}
- {new: {spec: {revisionHistoryLimit: 3}}, refused: spec.revisionHistoryLimit, before: 33}
- new: {spec: {volumeClaimTemplates: [{metadata: {name: d, labels: {a: b}}, spec: *claim}]}}
  refused: spec.volumeClaimTemplates.0.metadata.labels
- new:
    spec:
      volumeClaimTemplates:
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: d, annotations: {}}
        spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: {storage: 2048Mi}}}
- {new: {spec: {updateStrategy: {type: OnDelete}}}, refused: spec.updateStrategy.type}
- old: {spec: {updateStrategy: {type: RollingUpdate}}}
  new: {spec: {updateStrategy: {type: OnDelete}, template: {spec: {hostPID: true}}}}
  waits: true
- old: {spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}
  new: {spec: {updateStrategy: {type: OnDelete}}}
- new: {spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 2}}, template: {spec: {hostPID: true}}}}
  waits: true
- {new: {spec: {template: {spec: {hostPID: true}}}}, restarts: spec.template.spec.hostPID}
---
object:
  apiVersion: batch/v1
  kind: Job
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: "a:1"}]}}}
changes:
- new: {spec: {template: {spec: {containers: [{name: c, image: "a:2"}]}}}}
  refused: spec.template.spec.containers.[name=c].image
- {new: {spec: {template: {metadata: {labels: {a: b}}}}}, refused: spec.template.metadata}
- {old: {spec: {suspend: true}}, new: {spec: {template: {metadata: {labels: {a: b}}, spec: {nodeSelector: {a: b}}}}}}
- {new: {spec: {template: {spec: {containers: [{name: c, image: "a:1", securityContext: {}}]}}}}, refused: "spec.template.spec.containers.[name=c].securityContext"}
- {new: {spec: {parallelism: 2, backoffLimit: 1}}}
- {new: {spec: {completions: 1, completionMode: NonIndexed}}}
- {new: {spec: {completions: 2}}, refused: spec.completions}
- {old: {spec: {parallelism: 2}}, refused: spec.completions}
- old: {spec: {completionMode: Indexed, completions: 2, parallelism: 2}}
  new: {spec: {completionMode: Indexed, completions: 3, parallelism: 3}}
---
object: {apiVersion: v1, kind: Pod, spec: {containers: [{name: c, image: "a:1"}]}}
changes:
- {new: {spec: {containers: [{name: c, image: a}], activeDeadlineSeconds: 5, tolerations: [{key: a}]}}}
- {new: {spec: {containers: [{name: c, image: "a:1", args: [b]}]}}, refused: "spec.containers.[name=c].args"}
- {old: {spec: {activeDeadlineSeconds: 5}}, refused: spec.activeDeadlineSeconds}
- {old: {spec: {tolerations: [{key: a}]}}, refused: spec.tolerations}
---
object: {apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}
changes:
- {new: {spec: {clusterIP: None}}, refused: spec.clusterIP}
- {new: {spec: {clusterIP: 10.0.9.9}}, refused: spec.clusterIP}
- {old: {spec: {clusterIP: None}}}
- {old: {spec: {clusterIP: None}}, new: {spec: {type: LoadBalancer}}, refused: spec.type}
- {old: {spec: {clusterIP: None}}, new: {spec: {type: NodePort}}, refused: spec.type}
- {old: {spec: {type: ExternalName, externalName: a.example}}, new: {spec: {clusterIP: None}}}
- {old: {spec: {clusterIP: None, ports: null}}, new: {spec: {ports: null}}}
- {old: {spec: {type: NodePort}}}
- {old: {spec: {type: LoadBalancer}}, new: {spec: {type: LoadBalancer, loadBalancerClass: a/b}}, refused: spec.loadBalancerClass}
- {old: {spec: {type: LoadBalancer, loadBalancerClass: a/b}}}
---
object:
  apiVersion: v1
  kind: PersistentVolumeClaim
  spec: {accessModes: [ReadWriteOnce], storageClassName: grows, resources: {requests: {storage: 2Gi}}}
changes:
- {new: {spec: {resources: {requests: {storage: 1Gi}}}}, refused: spec.resources.requests.storage}
- {new: {spec: {resources: {requests: {storage: 3Gi}}}}}
- old: {spec: {storageClassName: fixed}}
  new: {spec: {storageClassName: fixed, resources: {requests: {storage: 3Gi}}}}
  refused: spec.resources.requests.storage
- {new: {spec: {storageClassName: fixed}}, refused: spec.storageClassName}
- {old: {spec: {storageClassName: null}}}
- {new: {spec: {volumeName: v, volumeMode: Filesystem}}}
- {old: {spec: {volumeName: v}}, refused: spec.volumeName}
- {new: {spec: {dataSource: &source {kind: PersistentVolumeClaim, name: b}}}, refused: spec.dataSource}
- {new: {spec: {dataSource: {apiGroup: a.example, kind: Other, name: b}}}}
- {new: {spec: {dataSourceRef: {apiGroup: a.example, kind: Other, name: b, namespace: c}}}}
- {old: {spec: {dataSource: *source}}, new: {spec: {dataSource: *source, dataSourceRef: *source}}}
---
object:
  apiVersion: v1
  kind: PersistentVolume
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, nfs: {server: a, path: /a}}
changes:
- {new: {spec: {capacity: {storage: 2Gi}, mountOptions: [hard], storageClassName: b}}}
- {new: {spec: {nfs: {server: b}}}, refused: spec.nfs.server}
---
object: {apiVersion: v1, kind: Secret, immutable: true, data: {a: Yg==}}
changes:
- {new: {type: Opaque, data: null, stringData: {a: b}}}
- {new: {data: null, stringData: {a: c}}, refused: stringData.a}
- {old: {stringData: {b: c}}}
- {new: {immutable: false}, refused: immutable}
- {old: {immutable: null}, new: {data: {a: Yw==}}}
- {new: {type: other}, refused: type}
---
object: {apiVersion: v1, kind: ConfigMap, immutable: true, data: {a: b}}
changes:
- {new: {data: {c: ""}}, refused: data.c}
- {new: {metadata: {labels: {a: b}}}}
---
object: {apiVersion: v1, kind: ResourceQuota, metadata: {namespace: kube-public}, spec: {scopes: [BestEffort, Terminating]}}
changes:
- {new: {spec: {scopes: [Terminating, BestEffort]}}}
- {new: {spec: {scopes: [BestEffort]}}, refused: spec.scopes}
---
object: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: a}}
changes:
- {new: {roleRef: {apiGroup: rbac.authorization.k8s.io}}}
- {new: {roleRef: {kind: ClusterRole}}, refused: roleRef.kind}
---
object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: a}
changes:
- {new: {reclaimPolicy: Delete, volumeBindingMode: Immediate, allowVolumeExpansion: true}}
- {new: {parameters: {}}, refused: parameters}
- {new: {volumeBindingMode: WaitForFirstConsumer}, refused: volumeBindingMode}
---
object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {}}
changes:
- {new: {spec: null}}
- {new: {spec: {attachRequired: false}}, refused: spec.attachRequired}
- {new: {spec: {podInfoOnMount: true}}, refused: spec.podInfoOnMount, before: 30}
- {new: {spec: {fsGroupPolicy: File}}, refused: spec.fsGroupPolicy, before: 30}
---
object: {apiVersion: v1, kind: Namespace}
changes:
- {new: {spec: {finalizers: [a]}}}
---
object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 0}
changes:
- {new: {value: null, preemptionPolicy: PreemptLowerPriority}}
- {new: {value: 1}, refused: value}
---
object: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: a.example/a}}
changes:
- {new: {spec: {controller: a.example/b}}, refused: spec.controller}
