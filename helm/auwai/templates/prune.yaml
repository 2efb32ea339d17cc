{{- /* `helm upgrade --reuse-values` from release 1.0 brings no `prune`, nor its defaults. */}}
{{- if (.Values.prune).enabled }}
{{- $id := list . "prune" }}
{{- $alone := eq .Values.database.kind "sqlite" }}
apiVersion: batch/v1
kind: CronJob
{{ include "auwai.metadata" $id }}
spec:
  schedule: {{ .Values.prune.schedule | default "17 3 * * *" | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      # A pod that is never scheduled must not hold back the next day's.
      activeDeadlineSeconds: 21600
      template:
        metadata:
          labels: {{- include "auwai.labels" $id | nindent 12 }}
          {{- with .Values.podAnnotations }}
          annotations: {{- toYaml . | nindent 12 }}
          {{- end }}
        spec:
          {{- include "auwai.podSettings" (list . 10001) | nindent 10 }}
          restartPolicy: Never
          {{- if $alone }}
          # All who write to a SQLite file must be on one host.
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchLabels: {{- include "auwai.selector" (list . "gateway") | nindent 22 }}
          {{- end }}
          containers:
            - name: auwai
              image: {{ include "auwai.image" . | quote }}
              imagePullPolicy: {{ .Values.image.pullPolicy }}
              args:
                - admin
                - prune
                - --older-than={{ .Values.prune.olderThanDays | default 30 | int }}
                {{- with .Values.prune.sessionsOlderThanDays }}
                - --sessions-older-than={{ int . }}
                {{- end }}
              env:
                {{- include "auwai.databaseEnv" . | trim | nindent 16 }}
                {{- /* Of the brokers, only Redis stores jobs. */}}
                {{- if eq .Values.queue.kind "redis" }}
                {{- include "auwai.queueEnv" . | trim | nindent 16 }}
                {{- end }}
                {{- with .Values.prune.extraEnv }}
                {{- toYaml . | nindent 16 }}
                {{- end }}
              {{- with .Values.prune.resources }}
              resources: {{- toYaml . | nindent 16 }}
              {{- end }}
              {{- include "auwai.containerSecurity" true | nindent 14 }}
              volumeMounts: {{- include "auwai.volumeMounts" . | nindent 16 }}
          volumes: {{- include "auwai.volumes" . | nindent 12 }}
{{- end }}
