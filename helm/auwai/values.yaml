image:
  repository: auwai # as `make image` tags it
  tag: "" # the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

auth:
  # A Secret to use in place of the generated one. Its keys are token and internal-token, and for
  # bundled stores database-password and queue-password, which must be safe in a URL.
  existingSecret: ""
  # A Secret whose key auth.json is the auth file: more tokens, or OIDC. Changes need no restart.
  fileSecret: ""

database:
  kind: postgresql # sqlite, postgresql, mysql or mariadb
  # A Secret that holds an external database's URL. Without it, one is bundled.
  existingSecret: ""
  secretKey: url
  image: "" # the kind's official one
  storage: { size: 10Gi, className: "" }
  resources:
    requests: { cpu: 250m, memory: 512Mi }
    limits: { memory: 1Gi }

queue:
  kind: db # db, redis, rabbitmq or kafka
  name: auwai
  # A Secret that holds an external broker's URL. Without it, one is bundled.
  existingSecret: ""
  secretKey: url
  image: ""
  storage: { size: 5Gi, className: "" }
  resources:
    requests: { cpu: 100m, memory: 512Mi }
    limits: { memory: 1Gi }

# With SQLite, all three run in one pod, which takes the gateway's settings.
gateway:
  replicas: 1
  autoscaling: { enabled: false, maxReplicas: 5, cpuPercent: 70 }
  extraEnv: [] # such as {name: AUWAI_RATE_LIMIT, value: "2000"}
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 1Gi }
ingest:
  replicas: 1
  autoscaling: { enabled: false, maxReplicas: 5, cpuPercent: 70 }
  extraEnv: []
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 1Gi }
jobs:
  replicas: 1
  autoscaling: { enabled: false, maxReplicas: 5, cpuPercent: 70 }
  extraEnv: []
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 1Gi }

# Runs `auwai admin prune`. Notes, findings and coverage are never pruned.
prune:
  enabled: false
  schedule: "17 3 * * *"
  olderThanDays: 30 # snapshots, event ids and jobs that have ended
  sessionsOlderThanDays: null # claims, and reads that add nothing. Unset, they are kept for ever.
  extraEnv: []
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 1Gi }

# For Auwai's own pods. A volume can bring the certificates that a store's URL names.
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
# For every pod.
nodeSelector: {}
tolerations: []

service:
  type: ClusterIP # of the gateway

# A JWT may be longer than the 8 KiB that ingress-nginx takes in a header. Set
# `large-client-header-buffers: 4 40k` in the controller's ConfigMap.
ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {} # allow bodies of 10 MiB, and answers that take 35 seconds

networkPolicy:
  enabled: true

podDisruptionBudget:
  enabled: false

serviceMonitor:
  enabled: false
  labels: {}
  scraperNamespace: monitoring # whose pods may reach the metrics ports
