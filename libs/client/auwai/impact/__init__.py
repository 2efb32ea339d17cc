"""What a change reaches: the definitions that it touches, and their callers, routes and tests."""
