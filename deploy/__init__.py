"""What runs Auwai, and the servers beside it."""
