"""`auwai install`: adds Auwai to an agent's project files, and takes it out again."""
