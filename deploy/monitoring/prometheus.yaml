# For Compose and Kubernetes alike: in both, a role's name resolves to the address of each of its replicas.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: turnhall
    dns_sd_configs:
      - names: [gateway, accounts, matchmaking, game-engine, ai-worker, tournament]
        type: A
        port: 9090
        refresh_interval: 15s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: component
