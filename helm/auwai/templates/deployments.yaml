{{- $name := include "auwai.name" . }}
{{- $secret := include "auwai.secretName" . }}
{{- $components := include "auwai.components" . | fromYaml }}
{{- $alone := eq .Values.database.kind "sqlite" }}
{{- if and $alone (or (gt (int .Values.gateway.replicas) 1) .Values.gateway.autoscaling.enabled) }}
{{- fail "SQLite means one pod: choose another database.kind, or one gateway replica and no autoscaling" }}
{{- end }}
{{- range $component, $ports := $components }}
{{- $own := get $.Values $component }}
{{- $isGateway := eq $component "gateway" }}
{{- $hasAuthFile := and $isGateway $.Values.auth.fileSecret }}
{{- /* A new database is starting too, and a Service takes a moment to drop a pod. */}}
{{- $defaults := dict "AUWAI_STARTUP_SECONDS" 300 "AUWAI_DRAIN_SECONDS" 5 }}
{{- range $own.extraEnv }}
{{- $defaults = omit $defaults .name }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "auwai.metadata" (list $ $component) }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    {{- if $alone }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
    {{- end }}
  selector:
    matchLabels: {{- include "auwai.selector" (list $ $component) | nindent 6 }}
  template:
    metadata:
      labels: {{- include "auwai.labels" (list $ $component) | nindent 8 }}
      {{- with $.Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "auwai.podSettings" (list $ 10001) | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "auwai.selector" (list $ $component) | nindent 14 }}
      containers:
        - name: auwai
          image: {{ include "auwai.image" $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [serve, --role, {{ ternary "all" $component $alone }}]
          env:
            - { name: AUWAI_HOST, value: 0.0.0.0 }
            - { name: AUWAI_PORT, value: {{ $ports.port | quote }} }
            - { name: AUWAI_METRICS_PORT, value: {{ $ports.metrics | quote }} }
            {{- range $variable, $value := $defaults }}
            - { name: {{ $variable }}, value: {{ $value | quote }} }
            {{- end }}
            {{- include "auwai.fromSecret" (list "AUWAI_INTERNAL_TOKEN" $secret "internal-token") | nindent 12 }}
            {{- if $isGateway }}
            {{- include "auwai.fromSecret" (list "AUWAI_KNOWLEDGE_TOKEN" $secret "token") | nindent 12 }}
            {{- range $inner, $its := omit $components "gateway" }}
            - { name: AUWAI_{{ upper $inner }}_URL, value: "http://{{ $name }}-{{ $inner }}:{{ $its.port }}" }
            {{- end }}
            {{- end }}
            {{- if $hasAuthFile }}
            - { name: AUWAI_AUTH_FILE, value: /etc/auwai/auth.json }
            {{- end }}
            {{- if or $alone (not $isGateway) }}
            {{- include "auwai.databaseEnv" $ | trim | nindent 12 }}
            {{- end }}
            {{- if or $alone (eq $component "jobs") }}
            {{- include "auwai.queueEnv" $ | trim | nindent 12 }}
            {{- end }}
            {{- with $own.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: http, containerPort: {{ $ports.port }} }
            - { name: metrics, containerPort: {{ $ports.metrics }} }
          # The port opens after the migrations, which may take long, and must not be cut short.
          startupProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
            periodSeconds: 2
            failureThreshold: 900
          livenessProbe:
            httpGet: { path: /livez, port: http }
            timeoutSeconds: 10
          readinessProbe:
            {{- /* A gateway whose ingest or jobs is down still serves the other, and says why. */}}
            httpGet: { path: {{ ternary "/livez" "/readyz" $isGateway }}, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{- toYaml $own.resources | nindent 12 }}
          {{- include "auwai.containerSecurity" true | nindent 10 }}
          volumeMounts:
            {{- include "auwai.volumeMounts" $ | nindent 12 }}
            {{- if $hasAuthFile }}
            - { name: auth, mountPath: /etc/auwai, readOnly: true }
            {{- end }}
      volumes:
        {{- include "auwai.volumes" $ | nindent 8 }}
        {{- if $hasAuthFile }}
        - { name: auth, secret: { secretName: {{ $.Values.auth.fileSecret | quote }} } }
        {{- end }}
{{- end }}
