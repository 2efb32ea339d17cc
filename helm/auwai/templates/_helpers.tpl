{{/* Short enough for a StatefulSet's name with the longest suffix. */}}
{{- define "auwai.name" -}}
{{- ternary .Release.Name (printf "%s-auwai" .Release.Name) (contains "auwai" .Release.Name) | trunc 40 | trimSuffix "-" -}}
{{- end }}

{{- define "auwai.secretName" -}}
{{- .Values.auth.existingSecret | default (include "auwai.name" .) -}}
{{- end }}

{{- define "auwai.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* Each Deployment's ports, by component. SQLite needs all its writers in one pod. */}}
{{- define "auwai.components" -}}
gateway: { port: 8765, metrics: 9465 }
{{- if ne .Values.database.kind "sqlite" }}
ingest: { port: 8766, metrics: 9466 }
jobs: { port: 8767, metrics: 9467 }
{{- end }}
{{- end }}

{{/* These take a list: the root, and a component's name. */}}
{{- define "auwai.selector" -}}
app.kubernetes.io/name: auwai
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "auwai.labels" -}}
{{ include "auwai.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "auwai.metadata" -}}
metadata:
  name: {{ include "auwai.name" (first .) }}-{{ last . }}
  labels: {{- include "auwai.labels" . | nindent 4 }}
{{- end }}

{{/* A list: the root, and a user's id. */}}
{{- define "auwai.podSettings" -}}
{{- $values := (first .).Values -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
{{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" }}
{{- with get $values $key }}
{{ $key }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{/* Whether the root file system is read-only. */}}
{{- define "auwai.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: {{ . }}
  capabilities: { drop: [ALL] }
{{- end }}

{{/* A list: a variable's name, a Secret's, and a key in it. */}}
{{- define "auwai.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }} }
{{- end }}

{{- define "auwai.volumeClaim" -}}
accessModes: [ReadWriteOnce]
resources:
  requests: { storage: {{ .size | quote }} }
{{- with .className }}
storageClassName: {{ . | quote }}
{{- end }}
{{- end }}

{{/* These two are for each pod that runs Auwai. */}}
{{- define "auwai.volumeMounts" -}}
- { name: tmp, mountPath: /tmp }
{{- if eq .Values.database.kind "sqlite" }}
- { name: data, mountPath: /var/lib/auwai }
{{- end }}
{{- with .Values.extraVolumeMounts }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "auwai.volumes" -}}
- { name: tmp, emptyDir: {} }
{{- if eq .Values.database.kind "sqlite" }}
- { name: data, persistentVolumeClaim: { claimName: {{ include "auwai.name" . }}-sqlite } }
{{- end }}
{{- with .Values.extraVolumes }}
{{ toYaml . }}
{{- end }}
{{- end }}
