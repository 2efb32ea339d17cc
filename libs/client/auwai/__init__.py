"""Auwai's client. Its public surface is the `auwai` command; these modules may change."""
