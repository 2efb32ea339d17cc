apiVersion: v2
name: auwai
description: The knowledge service, which shares what a team's coding agents have read and found.
type: application
version: 1.1.0
appVersion: 1.1.0
kubeVersion: ">=1.25.0-0"
