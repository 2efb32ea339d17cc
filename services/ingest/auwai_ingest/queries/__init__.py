"""Answering the read routes. Long work takes many short turns at the database."""
