apiVersion: 1
providers:
  - name: turnhall
    type: file
    options: { path: /etc/turnhall }
