"""`auwai hook`: what an agent reports of its own tools, and what Auwai says back."""
