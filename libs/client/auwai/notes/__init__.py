"""Notes: the answers, facts, summaries and findings that agents have written about code."""
