{{/*
The stores that can be bundled, by kind. $(PASSWORD) is filled in by Kubernetes. Data goes in a
folder below the volume's root, which the server's user does not own.
*/}}
{{- define "auwai.catalogue" -}}
{{- $name := include "auwai.name" . -}}
postgresql:
  image: postgres:16
  user: 999
  port: 5432
  url: postgresql://auwai:$(DATABASE_PASSWORD)@{{ $name }}-postgresql:5432/auwai
  mount: /var/lib/postgresql/data
  probe: [pg_isready, --host=127.0.0.1, --username=auwai]
  env:
    POSTGRES_USER: auwai
    POSTGRES_PASSWORD: $(PASSWORD)
    PGDATA: /var/lib/postgresql/data/pgdata
{{- range $kind, $image := dict "mysql" "mysql:8.4" "mariadb" "mariadb:11.4" }}
{{ $kind }}:
  image: {{ $image }}
  user: 999
  port: 3306
  url: {{ $kind }}://auwai:$(DATABASE_PASSWORD)@{{ $name }}-{{ $kind }}:3306/auwai
  mount: /var/lib/mysql
  args: [--datadir=/var/lib/mysql/data]
  env:
    MYSQL_DATABASE: auwai
    MYSQL_USER: auwai
    MYSQL_PASSWORD: $(PASSWORD)
    MYSQL_RANDOM_ROOT_PASSWORD: "yes"
{{- end }}
redis:
  image: redis:7.4
  user: 999
  port: 6379
  url: redis://:$(QUEUE_PASSWORD)@{{ $name }}-redis:6379
  mount: /data
  args: [--requirepass, $(PASSWORD), --appendonly, "yes", --appendfsync, always, --maxmemory, 512mb]
rabbitmq:
  image: rabbitmq:4
  user: 999
  port: 5672
  url: amqp://auwai:$(QUEUE_PASSWORD)@{{ $name }}-rabbitmq:5672/
  # Not its whole home: fsGroup would make the Erlang cookie writable, and Erlang refuses that.
  mount: /var/lib/rabbitmq/mnesia
  env:
    RABBITMQ_DEFAULT_USER: auwai
    RABBITMQ_DEFAULT_PASS: $(PASSWORD)
kafka:
  image: apache/kafka:3.9.0
  user: 1000
  port: 9092
  url: {{ $name }}-kafka:9092
  mount: /var/lib/kafka/data
  env:
    KAFKA_NODE_ID: "1"
    KAFKA_PROCESS_ROLES: broker,controller
    KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
    KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://{{ $name }}-kafka:9092
    KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
    KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
    KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
    KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
    KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
    KAFKA_LOG_DIRS: /var/lib/kafka/data/logs
    KAFKA_HEAP_OPTS: -Xmx384m
{{- end }}

{{/* The bundled stores, under `database` and `queue`. */}}
{{- define "auwai.bundled" -}}
{{- $catalogue := include "auwai.catalogue" . | fromYaml }}
{{- range $use := list "database" "queue" }}
{{- $chosen := get $.Values $use }}
{{- if hasKey $catalogue $chosen.kind }}
{{- if not $chosen.existingSecret }}
{{ $use }}: {{ get $catalogue $chosen.kind | toJson }}
{{- end }}
{{- else if $chosen.existingSecret }}
{{- fail (printf "%s.existingSecret needs a %s.kind that is a server, not %s" $use $use $chosen.kind) }}
{{- end }}
{{- end }}
{{- end }}

{{/* A list: the root, `database` or `queue`, and the variable that takes the URL. */}}
{{- define "auwai.storeEnv" -}}
{{- $root := index . 0 }}
{{- $use := index . 1 }}
{{- $chosen := get $root.Values $use }}
{{- with get (include "auwai.bundled" $root | fromYaml) $use }}
{{- if contains "PASSWORD" .url }}
{{ include "auwai.fromSecret" (list (printf "%s_PASSWORD" (upper $use)) (include "auwai.secretName" $root) (printf "%s-password" $use)) }}
{{- end }}
- { name: {{ index $ 2 }}, value: {{ .url | quote }} }
{{- end }}
{{- with $chosen.existingSecret }}
{{ include "auwai.fromSecret" (list (index $ 2) . $chosen.secretKey) }}
{{- end }}
{{- end }}

{{- define "auwai.databaseEnv" -}}
{{- if eq .Values.database.kind "sqlite" }}
- { name: AUWAI_DATABASE, value: "sqlite:///var/lib/auwai/knowledge.sqlite" }
{{- else }}
{{- include "auwai.storeEnv" (list . "database" "AUWAI_DATABASE") }}
{{- end }}
{{- end }}

{{- define "auwai.queueEnv" -}}
- { name: AUWAI_QUEUE, value: {{ .Values.queue.kind }} }
- { name: AUWAI_QUEUE_NAME, value: {{ .Values.queue.name | quote }} }
{{- include "auwai.storeEnv" (list . "queue" "AUWAI_QUEUE_URL") }}
{{- end }}
