"""A module's docstring is hidden."""

import os
import shop.money as hidden
from shop.store import Model, connect

# How many orders a page holds.
# The second line is hidden.
LIMIT = "hidden"
type Orders = list[Order]


class Order(Model, Generic[T]):
    """One purchase.

    The rest is hidden.
    """

    __tablename__ = "orders"
    note = "hidden"

    @property
    def total(self) -> Money:
        # A remark is hidden.
        hidden = self.lines  # TODO: add tax
        return Money.sum(hidden, "hidden")

    class Meta:
        db_table = "shop_orders"


async def find(
    key,  # hidden
    order=lambda row: row.hidden,
    *rest,
    limit: int = 10,
) -> Order | None:
    """Finds one order."""

    def attempt():
        return connect(os.environ["DATABASE_URL"], os.getenv("POOL", "hidden"))

    return attempt().run("SELECT hidden FROM order_lines JOIN carts ON hidden = 'hidden'")


@app.route("/orders", methods=["GET", "POST"])
def orders():
    return "hidden"


@router.delete("/orders/{key}")
def remove(key): ...


urlpatterns = [
    path("", views.home),
    path("carts/<int:key>/", CartView.as_view(), name="hidden"),
]


def near_misses():
    client.get("/hidden")
    return "Select one from hidden options", settings.get("hidden")


class TestOrders:
    def test_total(self):
        assert Order().total == "hidden"

    def testimony(self): ...
