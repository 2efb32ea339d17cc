"""Secrets that show what they are, wherever they stand."""

from auwai_protocol.redaction.rule import Rule

_PRIVATE_KEY = r"""
    (?P<block>
      -----BEGIN[ A-Z0-9]{0,40}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
      (?: (?:[^-]++|-(?!----))*+ -----END[ A-Z0-9]{0,60}-----
        | (?:(?:\s|\\n)*+[A-Za-z0-9+/=]{16,}+)*+ )  # cut off before its end
    )
"""
_PROVIDER_TOKEN = r"""
    (?<![A-Za-z0-9])
    (?P<token>
        (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])
      | sk-(?!(?:[a-z]{1,14}-){1,8}[a-z]{1,14}(?![\w-]))[\w-]{16,}+
      | [sr]k_(?:live|test)_[A-Za-z0-9]{10,}+
      | gh[pousr]_[A-Za-z0-9]{20,}+ | github_pat_\w{20,}+ | gl(?:pat|rt|dt)-[\w-]{16,}+
      | auwai_[0-9a-f]{48}
      | xox[abeprs]-[\w-]{10,}+
      | AIza[\w-]{30,}+
      | (?:npm|hf)_[A-Za-z0-9]{30,}+ | pypi-AgE[\w-]{30,}+
      | (?:whsec|shpat|dop_v1|dckr_pat)_[\w-]{20,}+ | (?:hvs\.|ya29\.|GOCSPX-)[\w-]{20,}+
      | SG\.[\w-]{16,64}\.[\w-]{16,}+
    )
"""
_PROVIDER_HINT = (
    r"a(?:[ks]ia|iza|uwai_)|s(?:k-|g\.|hpat_)|k_(?:live|test)|g(?:h[pousr]_|l(?:pa|r|d)t-|ocspx-)"
    r"|_pat_|xox|npm_|h(?:f_|vs\.)|pypi-|whsec_|dop_v1|ya29"
)
_JWT = r"(?<![\w-]) (?P<jwt>eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+)"

RULES = (
    Rule(_PRIVATE_KEY, "-----begin"),
    Rule(_PROVIDER_TOKEN, _PROVIDER_HINT),
    Rule(_JWT, "eyj"),
)
