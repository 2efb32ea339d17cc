{{- with .Values.ingress }}
{{- if .enabled }}
{{- $host := required "ingress.host is needed" .host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "auwai.metadata" (list $ "gateway") }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .tlsSecret }}
  tls:
    - { hosts: [{{ $host | quote }}], secretName: {{ . | quote }} }
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ include "auwai.name" $ }}-gateway, port: { name: http } }
{{- end }}
{{- end }}
