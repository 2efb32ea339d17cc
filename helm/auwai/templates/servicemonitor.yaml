{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "auwai.metadata" (list . "metrics") }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: auwai
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  endpoints:
    - { targetPort: metrics, path: /metrics }
{{- end }}
