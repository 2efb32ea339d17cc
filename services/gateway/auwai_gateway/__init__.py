"""The gateway: who is calling, about which repository, within which limits. It has no database."""
