"""What a page in a browser asks of the gateway itself: signing in, its rights, and Markdown."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from auwai_protocol.fields import Items, Model, RepoId
from auwai_protocol.terms import Scope

MARKDOWN_TEXTS = 1000
MARKDOWN_CHARS = 200_000  # in one request

_Parameter = Annotated[str, Field(min_length=1, max_length=4096)]


class SignInMethods(Model):
    """The ways into this service."""

    anonymous: bool
    token: bool
    issuer: str | None  # the one through which a browser can sign in


class StartSignIn(Model):
    """Asks where to send a browser, for an authorization code with PKCE."""

    redirect_uri: _Parameter
    state: _Parameter
    code_challenge: _Parameter  # by S256
    ask_again: bool = False  # the issuer is not to reuse its own session


class SignInAddress(Model):
    """The issuer's page for signing in."""

    url: str


class FinishSignIn(Model):
    """Trades the issuer's code for a token."""

    redirect_uri: _Parameter
    code: _Parameter
    code_verifier: _Parameter


class SignedIn(Model):
    """A JWT that this service accepts."""

    token: str


class AccessQuery(Model):
    """Asks what the caller may do in a repository."""

    repo_id: RepoId


class Access(Model):
    """What the caller may do in a repository, and where its code can be read."""

    principal: str
    scopes: list[Scope]
    code_url: str | None  # with `{commit}`, `{path}`, `{start}` and `{end}` to fill in


class MarkdownTexts(Model):
    """Texts to parse."""

    texts: Items[Annotated[str, Field(max_length=MARKDOWN_CHARS)]] = Field(
        max_length=MARKDOWN_TEXTS
    )

    @model_validator(mode="after")
    def _are_short(self) -> Self:
        if sum(map(len, self.texts)) > MARKDOWN_CHARS:
            raise ValueError(f"texts: at most {MARKDOWN_CHARS:,} characters in all")
        return self


class MarkdownTrees(Model):
    """For each text, its nodes: strings, and objects with a `tag` and `children`."""

    trees: list[list[str | dict[str, Any]]]
