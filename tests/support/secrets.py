"""Fake secrets, put together at run time so that no scanner takes them for real ones."""

AWS_KEY = "AKIA" + "Q7" * 8
OPAQUE = "zQ4" + "x9Lm2" * 6
JWT = ".".join(["eyJ" + "hbGciOiJIUzI1NiJ9", "eyJ" + "zdWIiOiIxIn0", OPAQUE])
KEY_HEADER = "-----BEGIN RSA " + "PRIVATE KEY-----"
PRIVATE_KEY = f"{KEY_HEADER}\n{OPAQUE}\n{OPAQUE}\n{KEY_HEADER.replace('BEGIN', 'END')}"
