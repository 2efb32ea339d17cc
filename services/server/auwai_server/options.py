"""Tells a setting that is wrong from a store that is down, since their exit statuses differ."""

from collections.abc import Iterator
from contextlib import contextmanager

from auwai_adapters.database import Driver, driver_for
from auwai_protocol.errors import BadSetting, SetupError, StoreUnreachable
from auwai_runtime.settings import Settings


@contextmanager
def checking_options() -> Iterator[None]:
    """A setting that this block refuses was given as an option, so it is wrong usage."""
    try:
        yield
    except StoreUnreachable:
        raise
    except SetupError as error:
        raise BadSetting(str(error)) from None


@checking_options()
def database_driver(settings: Settings) -> Driver:
    return driver_for(settings.database.get_secret_value())
