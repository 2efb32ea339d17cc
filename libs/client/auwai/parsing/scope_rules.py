"""The few ways in which languages differ in finding what a name means."""

from typing import Literal, NamedTuple


class Rules(NamedTuple):
    """How one language finds names. The defaults suit one whose files share their top level."""

    family: str  # languages of one family can use each other's definitions
    queries: str  # in `queries/scopes/`
    # What an import names: a dotted path, a file, a folder, a declared package, or, for `nearest`,
    # whichever file that defines the name has the most of the import's words in its path.
    # With `qualified`, a definition is found by its full name, in whichever file.
    imports: Literal["dotted", "file", "folder", "package", "nearest", "qualified"] = "nearest"
    # Whose top level a file sees without an import. With `imported`, wildcards and packages decide.
    sees: Literal["file", "folder", "package", "imported", "all"] = "all"
    # Where a member's bare name finds it: nowhere, in the class's own body, or in its methods too.
    bare_members: Literal["nowhere", "body", "methods"] = "nowhere"
    constructor: str = "constructor"
    typed: bool = False  # a value has no member that its declared type lacks
    overloads: bool = False  # a call names a method, and its count of arguments picks among them
    reopens: bool = False  # types of one name are one type
    builtins: str = ""  # names that come from outside the project, if nothing binds them
    vague: str = ""  # types from outside, of which a value may be anything
    module_ends: str = ""  # what makes a file's path of a dotted import, if `imports` is `file`


PYTHON = Rules(
    "python",
    "python",
    imports="dotted",
    sees="file",
    bare_members="body",
    constructor="__init__",
    builtins="""abs all any bool bytearray bytes callable compile dict dir enumerate filter float
        format frozenset getattr hash id input int isinstance iter len list map max min next open
        print property range repr reversed round set slice sorted str sum tuple type vars zip""",
    vague="""Any object TypeVar NewType Callable Mock MagicMock AsyncMock ContextVar SimpleNamespace
        property""",
)
JAVASCRIPT = Rules(
    "ecmascript",
    "ecmascript javascript",
    imports="file",
    sees="file",
    builtins="""Array ArrayLike ArrayBuffer Boolean Buffer Date Error Headers Iterable Iterator JSON
        Map Math Number Object Promise PromiseLike ReadonlyArray ReadonlyMap ReadonlySet Record
        Reflect RegExp Set String Symbol URL URLSearchParams WeakMap WeakSet console document
        process""",
    vague="Omit Pick ReturnType InstanceType Proxy",
)
TYPESCRIPT = JAVASCRIPT._replace(queries="ecmascript typescript")
GO = Rules("go", "go", imports="folder", sees="folder", typed=True)
JAVA = Rules(
    "jvm", "java", "package", sees="package", bare_members="methods", typed=True, overloads=True
)
KOTLIN = Rules("jvm", "kotlin", imports="package", sees="package", bare_members="methods")
RUST = Rules("rust", "rust", sees="imported", builtins="Option Result String Vec HashMap")
CSHARP = Rules("csharp", "csharp", sees="imported", bare_members="methods", reopens=True)
C = Rules("c", "c")
CPP = Rules("c", "c cpp", bare_members="methods")
RUBY = Rules("ruby", "ruby", bare_members="methods", constructor="initialize", reopens=True)
PHP = Rules("php", "php", constructor="__construct")
SHELL = Rules("shell", "shell")
SWIFT = Rules("swift", "swift", bare_members="methods", constructor="init")
SCALA = KOTLIN._replace(queries="scala")
DART = Rules("dart", "dart", bare_members="methods")
LUA = Rules(
    "lua",
    "lua",
    imports="file",
    sees="file",
    builtins="coroutine debug io math os package string table utf8",
    module_ends=".lua /init.lua",
)
ELIXIR = Rules("elixir", "elixir", imports="qualified", bare_members="methods")
TERRAFORM = Rules("terraform", "terraform", imports="qualified", sees="folder")
