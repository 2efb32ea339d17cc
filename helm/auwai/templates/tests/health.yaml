apiVersion: v1
kind: Pod
{{ include "auwai.metadata" (list . "test") }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  {{- include "auwai.podSettings" (list . 10001) | nindent 2 }}
  containers:
    - name: health
      image: {{ include "auwai.image" . | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      command: [python3, -c]
      args:
        - |
          import os, urllib.request as http
          bearer = {"Authorization": "Bearer " + os.environ["TOKEN"].strip()}
          url = "http://{{ include "auwai.name" . }}-gateway:8765/health"
          print(http.urlopen(http.Request(url, headers=bearer), timeout=30).read().decode())
      env:
        {{- include "auwai.fromSecret" (list "TOKEN" (include "auwai.secretName" .) "token") | nindent 8 }}
      resources:
        requests: { cpu: 10m, memory: 32Mi }
        limits: { memory: 64Mi }
      {{- include "auwai.containerSecurity" true | nindent 6 }}
