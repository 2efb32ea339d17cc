{{- if .Values.networkPolicy.enabled }}
{{- $components := include "auwai.components" . | fromYaml }}
{{- $clients := dict "database" (list "ingest" "jobs") "queue" (list (ternary "jobs" "gateway" (hasKey $components "jobs"))) }}
{{- if (.Values.prune).enabled }}
{{- range $use := ternary (list "database" "queue") (list "database") (eq .Values.queue.kind "redis") }}
{{- $_ := set $clients $use (append (get $clients $use) "prune") }}
{{- end }}
{{- end }}
{{- range $component, $ports := $components }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "auwai.metadata" (list $ $component) }}
spec:
  podSelector:
    matchLabels: {{- include "auwai.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: {{ $ports.port }} }]
      {{- if ne $component "gateway" }}
      from:
        - podSelector:
            matchLabels: {{- include "auwai.selector" (list $ "gateway") | nindent 14 }}
      {{- end }}
    {{- if $.Values.serviceMonitor.enabled }}
    - ports: [{ port: {{ $ports.metrics }} }]
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: {{ $.Values.serviceMonitor.scraperNamespace | quote }}
    {{- end }}
{{- end }}
{{- range $use, $store := include "auwai.bundled" . | fromYaml }}
{{- $id := list $ (get $.Values $use).kind }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "auwai.metadata" $id }}
spec:
  podSelector:
    matchLabels: {{- include "auwai.selector" $id | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: {{ $store.port }} }]
      from:
        {{- range get $clients $use }}
        - podSelector:
            matchLabels: {{- include "auwai.selector" (list $ .) | nindent 14 }}
        {{- end }}
{{- end }}
{{- end }}
