"""What the client and the services agree on: ids, wire models, errors and redaction. No I/O.

Local commands import `ids`, `limits`, `terms`, `words`, `coverage` and `leases`, so those stay
free of pydantic, which takes longer to import than such a command takes to run.
"""

VERSION = "1.1.0"
