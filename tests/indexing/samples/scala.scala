package shop.orders

import shop.money.Money
import shop.store.{Store, Cache => Memo}
import shop.tax._

/** One purchase. */
@Entity
case class Order(id: Long, store: Store) extends Model(id) with Ordered[Order] {
  val lines: List[Line] = Nil // hidden

  /** Adds up the lines. */
  def total[A](currency: Currency = Euro)(implicit rates: Rates): Money = {
    val hidden = Money.sum(lines) // TODO: add tax
    lines.map(line => this.convert[A](line))
    new Money(hidden) plus store.fee
  }
}

object Order {
  /** How many orders a page holds. */
  val Limit = 20
  type Orders = List[Order]
  def connect = open(sys.env("DATABASE_URL"), sys.env.getOrElse("PORT", "hidden"))
}

trait Reader {
  /** Finds one order. */
  def find(id: Long): Option[Order]
}

enum State:
  case Open, Paid

extension (order: Order)
  def isEmpty: Boolean = run("SELECT id FROM order_lines")

given byId: Ordering[Order] with
  def compare(a: Order, b: Order): Int = 0

package object syntax {
  def twice(n: Int) = n match { case Some(m) => m; case k: Int => k }
}

class Carts(tag: Tag) extends Table[Cart](tag, "carts")

class CartSpec extends AnyFunSpec {
  describe("a cart") {
    it("starts empty") { assert(Cart().isEmpty) }
  }
  test("adds up") { check() }
  it should "round" in { check() }
}
