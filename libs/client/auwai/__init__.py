"""Auwai's client. These modules are not public; docs/compatibility.md says what is."""
