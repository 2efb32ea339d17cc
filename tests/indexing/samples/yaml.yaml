name: hidden
# What runs.
services:
  web:
    hidden: hidden
  "db": hidden # TODO: pin
defaults: &defaults
  retries: 3
limits: {low: 1, high: {hidden: 2}}
steps:
  - hidden: hidden
script: |
  hidden: hidden
---
kind: hidden
