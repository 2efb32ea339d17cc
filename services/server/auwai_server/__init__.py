"""Puts the gateway, ingest and jobs together with their stores, for `auwai serve` and `admin`."""

from auwai_server.server import Server

__all__ = ["Server"]
