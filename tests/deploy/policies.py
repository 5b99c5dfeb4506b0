"""Decides, as a network plug-in would, whether the NetworkPolicies let a connection through."""

from dataclasses import dataclass

from manifests import NAMESPACE, Manifests, Object, selects


@dataclass
class Peer:
    labels: dict[str, str]
    # None is outside the cluster.
    namespace: str | None = NAMESPACE


def allows(manifests: Manifests, caller: Peer, callee: Peer, port: int, protocol: str = "TCP") -> bool:
    policies = [policy["spec"] for policy in manifests.named("NetworkPolicy").values()]

    def lets(pod: Peer, direction: str, side: str, other: Peer) -> bool:
        own = [policy for policy in policies if selects(policy["podSelector"], pod.labels)]
        own = [policy for policy in own if direction in policy["policyTypes"] and pod.namespace == NAMESPACE]
        return not own or any(
            (not rule.get(side) or any(_matches(peer, other) for peer in rule[side]))
            and (not rule.get("ports") or (port, protocol) in map(_port, rule["ports"]))
            for policy in own
            for rule in policy.get(direction.lower(), [])
        )

    return lets(caller, "Egress", "to", callee) and lets(callee, "Ingress", "from", caller)


def _port(port: Object) -> tuple[int, str]:
    return port["port"], port.get("protocol", "TCP")


def _matches(rule: Object, peer: Peer) -> bool:
    assert "ipBlock" not in rule
    namespaces = rule.get("namespaceSelector", {"matchLabels": {"kubernetes.io/metadata.name": NAMESPACE}})
    return (
        peer.namespace is not None
        and selects(namespaces, {"kubernetes.io/metadata.name": peer.namespace})
        and selects(rule.get("podSelector", {}), peer.labels)
    )
