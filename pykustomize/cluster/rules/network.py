"""Services, ingresses, endpoints and network policies."""

from __future__ import annotations

from pykustomize.cluster.faults import Fault
from pykustomize.cluster.rules import forms
from pykustomize.cluster.rules.metadata import LABELS
from pykustomize.cluster.rules.tables import (
    NO_REPEATS,
    NOT_EMPTY,
    REQUIRED,
    Faults,
    FieldChecks,
    Stanza,
    at_most,
    exactly_one,
    fields,
    only_with,
    required,
    required_unless,
    rule,
    unique,
)

_CLUSTER_IP = forms.either(forms.IP_ADDRESS, forms.exactly("None"), "must be an IP address or None")
_NOT_AN_ADDRESS = forms.Form(lambda host: not forms.read_address(host), "must not be an IP address")
_CLEAN_PATH = forms.matching(
    r"(?!.*(//|/\./|/\.\./|%2[fF]|/\.\.?$))/.*",
    "must start with '/', and have no empty, '.' or '..' segment",
)
_REACHABLE = forms.Form(
    lambda text: (
        (address := forms.read_address(text))
        and not (address.is_unspecified or address.is_loopback or address.is_link_local)
    ),
    "must be an IP address that is not unspecified, loopback or link-local",
)
_UP_TO_A_DAY = forms.between(1, 86400)
_CLASS_PARAMETERS = "networking.IngressClassParametersReference"
_OF_LOAD_BALANCERS = "loadBalancerClass loadBalancerSourceRanges allocateLoadBalancerNodePorts"
_EXPOSED = ("NodePort", "LoadBalancer")

required(
    {
        "EndpointAddress": "ip",
        "EndpointPort ServicePort": "port",
        "Service networking.Ingress networking.IngressClass": "spec",
        "discovery.Endpoint": "addresses",
        "discovery.EndpointSlice": "addressType",
        "networking.HTTPIngressPath": "pathType backend",
        "networking.HTTPIngressRuleValue": "paths",
        "networking.IngressClassSpec": "controller",
        "networking.IngressServiceBackend": "name port",
        "networking.IPBlock": "cidr",
    }
)
_FIELDS: FieldChecks = {
    "ServiceSpec": {
        "selector": LABELS,
        "clusterIP clusterIPs": _CLUSTER_IP,
        "ipFamilies": [NO_REPEATS, forms.FILLED],
        "externalIPs": _REACHABLE,
        "loadBalancerClass": [NOT_EMPTY, forms.QUALIFIED_NAME],
        "loadBalancerSourceRanges": forms.CIDR._replace(fits=lambda t: forms.CIDR.fits(t.strip())),
        "internalTrafficPolicy ipFamilyPolicy": NOT_EMPTY,
        "trafficDistribution": forms.among("PreferClose PreferSameZone PreferSameNode"),
    },
    "ServicePort EndpointPort discovery.EndpointPort": {
        "name": forms.DNS_LABEL,
        "appProtocol": [NOT_EMPTY, forms.QUALIFIED_NAME],
    },
    "ServicePort EndpointPort": {
        "port": forms.PORT,
        "targetPort": forms.either(forms.PORT_OR_NAME, forms.exactly(0)),
    },
    "EndpointAddress": {"ip": _REACHABLE, "hostname": forms.DNS_LABEL},
    "EndpointAddress discovery.Endpoint": {"nodeName": forms.DNS_NAME},
    "networking.IngressSpec": {"ingressClassName": [NOT_EMPTY, forms.DNS_NAME]},
    "networking.IngressRule": {"host": [forms.HOST, _NOT_AN_ADDRESS]},
    "networking.IngressTLS": {"hosts": forms.HOST, "secretName": forms.DNS_NAME},
    "networking.ServiceBackendPort": {"name": forms.PORT_NAME, "number": forms.PORT_OR_ZERO},
    "networking.IngressBackend": {"resource.kind resource.name": forms.PATH_SEGMENT},
    _CLASS_PARAMETERS: {
        "apiGroup": [NOT_EMPTY, forms.DNS_NAME],
        "kind name": [REQUIRED, forms.PATH_SEGMENT],
        "namespace": forms.DNS_LABEL,
        "scope": [NOT_EMPTY, forms.among("Cluster Namespace")],
    },
    "networking.IngressClassSpec": {"controller": forms.DOMAIN_AND_PATH},
    "networking.IPBlock": {"cidr except": forms.CIDR},
    "networking.NetworkPolicyPort": {
        "port": [NOT_EMPTY, forms.PORT_OR_NAME],
        "endPort": forms.PORT,
        "protocol": NOT_EMPTY,
    },
    "networking.NetworkPolicySpec": {"policyTypes": [at_most(2), forms.FILLED]},
}
fields(_FIELDS)
only_with("ServiceSpec", _OF_LOAD_BALANCERS, "type", "LoadBalancer")
unique("ServiceSpec discovery.EndpointSlice", "ports", "name")
only_with(_CLASS_PARAMETERS, "namespace", "scope", "Namespace", is_needed=True)
exactly_one("networking.IngressBackend", "service resource")


@rule("ServiceSpec")
def _service_type(spec: Stanza) -> Faults:
    kind, is_headless = spec["type"], "None" in (spec["clusterIP"], *(spec["clusterIPs"] or ()))
    if kind == "ExternalName":
        name = forms.dns_name_after(lambda text: text.removesuffix("."))
        yield from spec.check("externalName", REQUIRED, name, given="type")
        for field in ("clusterIP", "ipFamilies", "ipFamilyPolicy"):
            yield from spec.forbids(field, "type")
    elif not is_headless:
        yield from spec.check("ports", required_unless("clusterIP is None"), given="clusterIP type")
    if is_headless and kind in _EXPOSED:
        advice = "remove clusterIP, as with `clusterIP: null` in a patch"
        problem = f"cannot be {kind} in a headless service"
        yield spec.fault("type", problem, advice, given="clusterIP")
    if kind not in _EXPOSED and not spec.has("externalIPs"):
        yield from spec.forbids("externalTrafficPolicy", "type")
    is_checked = kind == "LoadBalancer" and spec["externalTrafficPolicy"] == "Local"
    if spec["healthCheckNodePort"] and not is_checked:
        yield from spec.forbids("healthCheckNodePort", "externalTrafficPolicy type")
    if spec["sessionAffinity"] == "ClientIP":
        yield from spec.check("sessionAffinityConfig.clientIP.timeoutSeconds", _UP_TO_A_DAY)
    if spec.has("clusterIPs") and spec["clusterIPs"][0] != spec["clusterIP"]:
        yield spec.fault("clusterIPs", "must start with clusterIP", given="clusterIP")


@rule("ServiceSpec EndpointSubset")
def _several_ports_have_names(spec: Stanza) -> Faults:
    ports = spec.stanzas("ports")
    for port in ports:
        if len(ports) > 1 and not port.has("name"):
            advice = "name each; in a patch, ports merge by number, so `$patch: delete` the old one"
            yield Fault(port.at("name"), "is required where there are several ports", advice)


@rule("ServiceSpec")
def _service_ports(spec: Stanza) -> Faults:
    taken: dict[object, Stanza] = {}
    for port in spec.stanzas("ports"):
        if port["nodePort"] and spec["type"] in (None, "", "ClusterIP"):
            problem = "is not allowed where the type is ClusterIP"
            advice = "change the type, or remove it, as with `nodePort: null` in a patch"
            yield Fault(port.at("nodePort"), problem, advice, (spec.at("type"),))
        elif spec["type"] in _EXPOSED:
            yield from port.check("nodePort", forms.PORT_OR_ZERO)
        for field in ("port", "nodePort"):
            key = field, port[field], port["protocol"] or "TCP"
            if port[field] and (earlier := taken.setdefault(key, port)) is not port:
                yield Fault(port.at(field), "is that of an earlier item", "", (earlier.at(field),))


@rule("EndpointSubset")
def _has_addresses(subset: Stanza) -> Faults:
    if not subset.has("notReadyAddresses"):
        yield from subset.check("addresses", REQUIRED)


@rule("discovery.EndpointSlice")
def _addresses_are_of_the_type(endpoints: Stanza) -> Faults:
    for endpoint in endpoints.stanzas("endpoints"):
        if endpoints["addressType"] in ("IPv4", "IPv6"):
            yield from endpoint.check("addresses", _REACHABLE)


@rule("networking.IngressSpec")
def _has_a_backend(spec: Stanza) -> Faults:
    if not spec.has("defaultBackend"):
        yield from spec.check("rules", required_unless("there is a defaultBackend"))


@rule("networking.Ingress")
def _one_class(ingress: Stanza) -> Faults:
    annotation = ("metadata", "annotations", "kubernetes.io/ingress.class")
    name = ingress["spec.ingressClassName"]
    if name and (ingress["metadata.annotations"] or {}).get(annotation[-1], name) != name:
        problem = "differs from spec.ingressClassName"
        yield ingress.fault(annotation, problem, "remove it", given="spec.ingressClassName")


@rule("networking.HTTPIngressPath")
def _ingress_path(path: Stanza) -> Faults:
    if path["pathType"] in ("Exact", "Prefix"):
        return path.check("path", REQUIRED, _CLEAN_PATH, given="pathType")
    return path.check("path", forms.ABSOLUTE_PATH)


@rule("networking.IngressServiceBackend")
def _backend(service: Stanza) -> Faults:
    yield from service.check("name", forms.service_name(service.minor))
    port = service.stanza("port")
    if service.has("port"):
        # A number of 0 is no number.
        yield from port.exactly_one(["name"] if port["number"] == 0 else ["name", "number"])


@rule("networking.NetworkPolicyPeer")
def _peer(peer: Stanza) -> Faults:
    if not peer.fields:
        yield from peer.exactly_one(["podSelector", "namespaceSelector", "ipBlock"])
    yield from peer.at_most_one(("ipBlock", "podSelector"))
    yield from peer.at_most_one(("ipBlock", "namespaceSelector"))


@rule("networking.NetworkPolicyPort")
def _port_range(port: Stanza) -> Faults:
    if port.has("endPort") and not (type(port["port"]) is int and port["port"] <= port["endPort"]):
        yield port.fault("endPort", "needs a port that is a number, and not greater", given="port")


@rule("networking.IPBlock")
def _exceptions_are_within(block: Stanza) -> Faults:
    whole = forms.read_network(block["cidr"] or "")
    for index, hole in enumerate(map(forms.read_network, block["except"] or ())):
        if whole and hole and not (hole[0] in whole and hole.prefixlen > whole.prefixlen):
            yield block.fault(("except", index), "must be a part of cidr", given="cidr")
