"""Each way to deploy, by name."""

import compose
from manifests import render
from workloads import Plan, Secrets


def plan_of(name: str, secrets: Secrets) -> Plan:
    if name == "compose":
        return compose.plan(secrets, scale={"ai-worker": 4})
    plan, trial = render(name).plan(secrets), render("trial").plan(secrets)
    # An overlay with no stores borrows the trial's, as an operator would bring their own.
    for store in ("postgres", "redis"):
        plan.workloads.setdefault(store, trial.workloads[store])
        plan.routes = {address: target for address, target in trial.routes.items() if target[0] == store} | plan.routes
    return plan
