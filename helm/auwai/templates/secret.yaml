{{- if not .Values.auth.existingSecret }}
{{- $name := include "auwai.name" . }}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "auwai.labels" (list . "secret") | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep # the volumes outlive the release, and only this opens them
data:
  {{- range $key := list "token" "internal-token" "database-password" "queue-password" }}
  {{ $key }}: {{ get $earlier $key | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
