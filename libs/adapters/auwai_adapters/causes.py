"""One line about why a call to a server failed."""

import os
import ssl


def cause_of(error: BaseException) -> str:
    """Drivers wrap a network error in one of their own, which often says less."""
    inner = error
    while not isinstance(inner, TimeoutError):
        is_wrapper = isinstance(inner, OSError) and not inner.__suppress_context__
        if not (cause := inner.__context__ if is_wrapper else inner.__cause__):
            break
        inner = cause
    if isinstance(inner, TimeoutError):
        return "it did not answer in time"
    if isinstance(inner, ssl.SSLCertVerificationError):
        return f"its certificate was refused: {inner.verify_message}"
    if isinstance(inner, ConnectionResetError | EOFError):
        return "it hung up; check the port, and whether it uses TLS"
    if isinstance(inner, ConnectionError) and inner.errno:
        return os.strerror(inner.errno).lower()
    return " ".join(str(inner if isinstance(inner, OSError) else error).split()) or repr(error)
