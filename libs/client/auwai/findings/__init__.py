"""Findings: what agents have noticed, judged against the code as it is now."""
