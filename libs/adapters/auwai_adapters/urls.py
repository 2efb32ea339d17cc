"""The URL of a database or a broker: its parts, its TLS options, and a form to show."""

import re
import ssl
from collections.abc import Collection
from urllib.parse import parse_qsl, unquote, urlsplit

from auwai_protocol.errors import SetupError

TLS_OPTIONS = ("sslmode", "sslrootcert", "sslcert", "sslkey")
_TLS_MODES = ("disable", "prefer", "require", "verify-ca", "verify-full")

# PostgreSQL's names serve for every server. These are the other servers' own.
_OPTION_SYNONYMS = {
    **dict.fromkeys(("ssl_mode", "ssl", "sslaccept", "tls"), "sslmode"),
    **dict.fromkeys(("ssl_ca", "ssl_ca_certs", "ssl_cafile", "cafile"), "sslrootcert"),
    **dict.fromkeys(("ssl_cert", "ssl_certfile", "certfile"), "sslcert"),
    **dict.fromkeys(("ssl_key", "ssl_keyfile", "keyfile"), "sslkey"),
}
_MODE_SYNONYMS = {
    **dict.fromkeys(("disabled", "false"), "disable"),
    **dict.fromkeys(("preferred", "allow"), "prefer"),
    **dict.fromkeys(("required", "no-verify", "skip-verify", "accept-invalid-certs"), "require"),
    **dict.fromkeys(("verify-identity", "true", "strict"), "verify-full"),
    '{"rejectunauthorized":true}': "verify-full",
}
# Providers put these in their URLs for other clients' pools and retries.
_FOR_OTHER_CLIENTS = ("connection_limit", "pool_timeout", "reconnect", "family")


class ServerUrl:
    """A server's parsed URL. No error quotes it: a malformed one may hold a password anywhere."""

    def __init__(self, url: str, what: str) -> None:
        self._what = what
        unescaped = self.fault("is malformed; in a password, percent-encode @ : / ? # [ ] and %")
        try:
            parts = urlsplit(url)
        except ValueError:
            raise unescaped from None
        if parts.fragment or "@" in parts.path + parts.query:
            raise unescaped
        login, at, self.hosts = parts.netloc.rpartition("@")
        if re.search("[;&=]", self.hosts + parts.path):
            raise self.fault("has options that do not follow a ?")
        if parts.scheme.startswith(("redis", "valkey")) and login and ":" not in login:
            login = f":{login}"  # as redis-cli reads it
        user, colon, password = login.partition(":")
        self.scheme = parts.scheme
        self.user, self.password = unquote(user), unquote(password)
        self.path = unquote(parts.path.removeprefix("/"))
        options = parse_qsl(parts.query.replace("+", "%2B"))  # only in a form is it a space
        self.options = {_option_name(name): value for name, value in options}
        for name in _FOR_OTHER_CLIENTS:
            self.options.pop(name, None)
        if self.options.get("sslrootcert") == "system":  # libpq's word for the default here
            del self.options["sslrootcert"]
            self.options.setdefault("sslmode", "verify-full")
            if self.tls_mode("verify-full") != "verify-full":
                raise self.fault("has sslrootcert=system, which needs sslmode=verify-full")
        self.masked = f"{self.scheme}://{user}{colon and ':***'}{at}{self.hosts}{parts.path}"
        self.addresses = [self._address(host) for host in self.hosts.split(",")]

    def fault(self, problem: str) -> SetupError:
        return SetupError(f"the {self._what} URL {problem}")

    def expect(self, schemes: Collection[str], options: Collection[str]) -> None:
        if self.scheme not in schemes:
            raise self.fault(f"must start with {' or '.join(f'{s}://' for s in schemes)}")
        if unknown := self.options.keys() - options:
            raise self.fault(f"has the option {min(unknown)!r}; it takes {', '.join(options)}")

    def only_address(self, default_port: int) -> tuple[str, int]:
        if len(self.addresses) > 1 or not self.addresses[0][0]:
            raise self.fault("must name one host")
        return self.all_addresses(default_port)[0]

    def all_addresses(self, default_port: int) -> list[tuple[str, int]]:
        if not all(host for host, _ in self.addresses):
            raise self.fault("must name a host, or several with commas between them")
        return [(host, port or default_port) for host, port in self.addresses]

    def tls_mode(self, default: str) -> str:
        """Naming a certificate asks for full verification, unless a mode is named too."""
        implied = "verify-full" if self.options.keys() & TLS_OPTIONS else default
        mode = self.options.get("sslmode", implied).lower().replace("_", "-")
        mode = _MODE_SYNONYMS.get(mode, mode)
        if mode not in _TLS_MODES:
            raise self.fault(f"has an sslmode that is not one of {', '.join(_TLS_MODES)}")
        return mode

    def tls_context(self, default_mode: str) -> ssl.SSLContext | None:
        mode = self.tls_mode(default_mode)
        if mode == "disable":
            return None
        try:
            context = ssl.create_default_context(cafile=self.options.get("sslrootcert"))
            if "sslcert" in self.options:
                context.load_cert_chain(self.options["sslcert"], self.options.get("sslkey"))
        except (OSError, ValueError) as error:
            raise self.fault(f"names a certificate or key that cannot be read: {error}") from None
        context.check_hostname = mode == "verify-full"
        if not mode.startswith("verify") and "sslrootcert" not in self.options:
            context.verify_mode = ssl.CERT_NONE
        return context

    def _address(self, host: str) -> tuple[str, int | None]:
        try:
            parts = urlsplit(f"//{host}")
            if not host.lower().startswith("%2f"):  # the folder of PostgreSQL's socket
                (parts.hostname or "").encode("idna")  # as the resolver will
            return parts.hostname or "", parts.port
        except UnicodeError:
            raise self.fault("has a host that is neither a name nor an address") from None
        except ValueError:
            raise self.fault("has a port that is not a number up to 65535") from None


def _option_name(given: str) -> str:
    name = given.lower().replace("-", "_")
    return _OPTION_SYNONYMS.get(name, name)
