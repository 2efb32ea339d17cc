"""Who defines and who uses a name: `refs`, the map, and the graph of files."""
