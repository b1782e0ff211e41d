"""The objects whose deletion loses data."""

from pykustomize.base.trees import KeyPath, node_at
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import split_api_version
from pykustomize.yaml import text_at

_RETENTION = ("spec", "persistentVolumeClaimRetentionPolicy")
_LOSSES = {
    ("", "PersistentVolumeClaim"): "its data",
    ("", "PersistentVolume"): "its data",
    ("", "Namespace"): "all that is in it",
    ("apiextensions.k8s.io", "CustomResourceDefinition"): "all objects of its kind",
}
_DATABASES = {
    "acid.zalan.do": "postgresql",
    "apps.kubeblocks.io": "Cluster",
    "cache.azure.com": "Redis",
    "cassandra.datastax.com": "CassandraDatacenter",
    "ceph.rook.io": "CephBlockPool CephCluster CephFilesystem CephObjectStore",
    "clickhouse.altinity.com": "ClickHouseInstallation",
    "couchbase.com": "CouchbaseBucket CouchbaseCluster",
    "crdb.cockroachlabs.com": "CrdbCluster",
    "database.aws.crossplane.io": "RDSInstance",
    "dbformysql.azure.com": "FlexibleServer FlexibleServersDatabase",
    "dbforpostgresql.azure.com": "FlexibleServer FlexibleServersDatabase",
    "dragonflydb.io": "Dragonfly",
    "dynamodb.services.k8s.aws": "Table",
    "elasticsearch.k8s.elastic.co": "Elasticsearch",
    "k8s.mariadb.com": "Database MariaDB",
    "k8ssandra.io": "K8ssandraCluster",
    "kafka.strimzi.io": "Kafka KafkaNodePool KafkaTopic",
    "kubedb.com": "Elasticsearch MariaDB MongoDB MySQL Postgres Redis",
    "minio.min.io": "Tenant",
    "moco.cybozu.com": "MySQLCluster",
    "mongodb.com": "MongoDB",
    "mongodbcommunity.mongodb.com": "MongoDBCommunity",
    "mysql.oracle.com": "InnoDBCluster",
    "objectbucket.io": "ObjectBucketClaim",
    "opensearch.opster.io": "OpenSearchCluster",
    "pgv2.percona.com": "PerconaPGCluster",
    "pingcap.com": "TidbCluster",
    "planetscale.com": "VitessCluster",
    "postgres-operator.crunchydata.com": "PostgresCluster",
    "postgresql.cnpg.io": "Cluster",
    "ps.percona.com": "PerconaServerMySQL",
    "psmdb.percona.com": "PerconaServerMongoDB",
    "pxc.percona.com": "PerconaXtraDBCluster",
    "rabbitmq.com": "RabbitmqCluster",
    "rds.aws.upbound.io": "Cluster Instance",
    "rds.services.k8s.aws": "DBCluster DBInstance",
    "redis.redis.opstreelabs.in": "Redis RedisCluster RedisReplication",
    "scylla.scylladb.com": "ScyllaCluster",
    "sql.cnrm.cloud.google.com": "SQLDatabase SQLInstance",
    "sql.gcp.upbound.io": "Database DatabaseInstance",
    "stackgres.io": "SGCluster",
}


def loss_with(body: Tree) -> str:
    """Say what is deleted with an object, or nothing if it holds no data."""
    group, kind = split_api_version(text_at(body, "apiVersion"))[0], text_at(body, "kind")
    if kind in _DATABASES.get(group, "").split():
        return "its data"
    if _has_claims(body) and text_at(body, *_RETENTION, "whenDeleted") == "Delete":
        return "its claims"
    return _LOSSES.get((group, kind), "")


def claims_lost_at(old: Tree, new: Tree) -> KeyPath | None:
    """Return the field for which a StatefulSet that stays deletes some of its claims."""
    if not (_has_claims(new) and text_at(new, *_RETENTION, "whenScaled") == "Delete"):
        return None
    path = ("spec", "replicas")
    before, after = node_at(old, path), node_at(new, path)
    return path if type(before) is type(after) is int and after < before else None


def _has_claims(body: Tree) -> bool:
    is_set = text_at(body, "kind") == "StatefulSet"
    return is_set and bool(node_at(body, ("spec", "volumeClaimTemplates")))
