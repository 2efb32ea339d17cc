"""Finding code: ranked search, references by name, and the map. None of it counts as a read."""
