{{- range $component, $_ := include "auwai.components" . | fromYaml }}
{{- $own := get $.Values $component }}
{{- if $own.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ include "auwai.metadata" (list $ $component) }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ include "auwai.name" $ }}-{{ $component }} }
  minReplicas: {{ max 1 $own.replicas }}
  maxReplicas: {{ $own.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $own.autoscaling.cpuPercent }} }
{{- end }}
{{- if $.Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "auwai.metadata" (list $ $component) }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "auwai.selector" (list $ $component) | nindent 6 }}
{{- end }}
{{- end }}
