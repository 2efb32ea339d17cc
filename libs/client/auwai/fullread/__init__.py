"""Reading a whole repository between many agents: plans, segments and leases."""
