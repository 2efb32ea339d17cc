{{- range $use, $store := include "auwai.bundled" . | fromYaml }}
{{- $chosen := get $.Values $use }}
{{- $id := list $ $chosen.kind }}
---
apiVersion: v1
kind: Service
{{ include "auwai.metadata" $id }}
spec:
  clusterIP: None
  selector: {{- include "auwai.selector" $id | nindent 4 }}
  ports:
    - { name: store, port: {{ $store.port }} }
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "auwai.metadata" $id }}
spec:
  serviceName: {{ include "auwai.name" $ }}-{{ $chosen.kind }}
  replicas: 1
  selector:
    matchLabels: {{- include "auwai.selector" $id | nindent 6 }}
  template:
    metadata:
      # Without Auwai's version, so that an upgrade does not restart the store.
      labels: {{- include "auwai.selector" $id | nindent 8 }}
    spec:
      {{- include "auwai.podSettings" (list $ $store.user) | nindent 6 }}
      terminationGracePeriodSeconds: 60
      containers:
        - name: {{ $chosen.kind }}
          image: {{ $chosen.image | default $store.image | quote }}
          {{- with $store.args }}
          args: {{ toJson . }}
          {{- end }}
          env:
            {{- if contains "PASSWORD" $store.url }}
            {{- include "auwai.fromSecret" (list "PASSWORD" (include "auwai.secretName" $) (printf "%s-password" $use)) | nindent 12 }}
            {{- end }}
            {{- range $variable, $value := $store.env }}
            - { name: {{ $variable }}, value: {{ $value | quote }} }
            {{- end }}
          ports:
            - { name: store, containerPort: {{ $store.port }} }
          {{- range $probe, $failures := dict "startupProbe" 120 "livenessProbe" 12 "readinessProbe" 3 }}
          {{ $probe }}:
            {{- if $store.probe }}
            exec: { command: {{ toJson $store.probe }} }
            {{- else }}
            tcpSocket: { port: store }
            {{- end }}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: {{ $failures }}
          {{- end }}
          resources: {{- toYaml $chosen.resources | nindent 12 }}
          {{- include "auwai.containerSecurity" false | nindent 10 }}
          volumeMounts:
            - { name: data, mountPath: {{ $store.mount }} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: {{- include "auwai.volumeClaim" $chosen.storage | nindent 8 }}
{{- end }}
{{- if eq .Values.database.kind "sqlite" }}
---
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "auwai.metadata" (list . "sqlite") }}
  annotations:
    helm.sh/resource-policy: keep
spec: {{- include "auwai.volumeClaim" .Values.database.storage | nindent 2 }}
{{- end }}
