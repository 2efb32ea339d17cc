{{- range $component, $ports := include "auwai.components" . | fromYaml }}
---
apiVersion: v1
kind: Service
{{ include "auwai.metadata" (list $ $component) }}
spec:
  type: {{ ternary $.Values.service.type "ClusterIP" (eq $component "gateway") }}
  selector: {{- include "auwai.selector" (list $ $component) | nindent 4 }}
  # Without the metrics port, which asks for no token. A ServiceMonitor finds it on the pods.
  ports:
    - { name: http, port: {{ $ports.port }}, targetPort: http }
{{- end }}
