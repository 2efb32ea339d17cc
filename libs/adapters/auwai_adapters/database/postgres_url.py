"""What a PostgreSQL URL asks for. Its options are libpq's, or else settings for the server."""

import re
import shlex
from urllib.parse import quote, urlencode

from auwai_adapters.database.networked import CONNECT_SECONDS
from auwai_adapters.urls import TLS_OPTIONS, ServerUrl

_FOR_ASYNCPG = {
    *TLS_OPTIONS,
    *("host", "port", "dbname", "database", "user", "password", "passfile", "service"),
    *("sslcrl", "sslpassword", "sslnegotiation", "krbsrvname", "gsslib"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
}
# The service has its own time limits and its own choice of host, and always speaks UTF-8.
_PASSED_OVER = {
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "target_session_attrs", "load_balance_hosts", "client_encoding"),
    *("gssencmode", "gssdelegation", "sslcompression", "sslsni", "sslcertmode"),
    *("fallback_application_name", "min_protocol_version", "max_protocol_version"),
    *("supa", "workaround"),  # Supabase's
}
# To pass over one of these would be to connect elsewhere, or less safely, than was asked.
_UNSUPPORTED = {"hostaddr", "require_auth", "requirepeer", "requiressl", "sslcrldir"}
_SETTING = re.compile(r"(?:-c|--)([\w.-]+)=(.*)", re.DOTALL)


class PostgresUrl(ServerUrl):
    """Tells the options that asyncpg takes from the `settings`, which a pooler would refuse."""

    def __init__(self, url: str) -> None:
        super().__init__(url, "database")
        if self.options.get("gssencmode") == "require":
            raise self.fault("asks for GSSAPI encryption; use sslmode=verify-full in its place")
        if unsupported := self.options.keys() & _UNSUPPORTED:
            raise self.fault(f"has the option {min(unsupported)!r}, which is not supported")
        # asyncpg has no channel binding. A verified certificate keeps out the same eavesdropper.
        if self.options.pop("channel_binding", None) == "require":
            self.options["sslmode"] = "verify-full"
        seconds = self.options.pop("connect_timeout", str(CONNECT_SECONDS))
        if not seconds.isdecimal():
            raise self.fault("has a connect_timeout that is not a whole number of seconds")
        self.connect_seconds = int(seconds) or None
        self.is_pooled = {"true": True, "false": False}.get(self.options.pop("pgbouncer", ""))

        self.tls = None
        if self.options.keys() & TLS_OPTIONS:
            mode = self.options["sslmode"] = self.tls_mode("prefer")
            if mode.startswith("verify"):  # so that the system's authorities are the default
                self.tls = self.tls_context(mode)

        self.settings = {"application_name": "auwai"}
        self._passed_on: dict[str, str] = {}
        for name, value in self.options.items():
            if name == "options":
                self._read_command_line(value)
            elif name in _FOR_ASYNCPG:
                self._passed_on[name] = value
            elif name not in _PASSED_OVER:
                self.settings["search_path" if name == "schema" else name] = value
        if "," in self.options.get("host", ""):  # asyncpg itself goes through such a list
            self._passed_on["target_session_attrs"] = "read-write"

    def dsn(self, host: str) -> str:
        user, password, path = (quote(it, safe="") for it in (self.user, self.password, self.path))
        query = urlencode(self._passed_on)
        return f"postgresql://{user}:{password}@{host}{path and '/'}{path}?{query}"

    def _read_command_line(self, line: str) -> None:
        """What is no setting is for a provider's proxy, as Neon's `endpoint=` is."""
        line = re.sub(r"(?:^|\+)-c\+", " -c", line)  # as `urlencode` spells the spaces
        words = shlex.shlex(re.sub(r"(?<!\S)-c\s+", "-c", line) + " ", posix=True)
        words.whitespace_split, words.quotes, words.commenters = True, "", ""  # as libpq splits
        others = []
        for word in words:
            if setting := _SETTING.fullmatch(word):
                self.settings[setting[1].replace("-", "_")] = setting[2]
            else:
                others.append(word)
        if others:
            self._passed_on["options"] = " ".join(others)
