package shop

import io.ktor.server.routing.*
import shop.money.round as rounded

/** How many orders a page holds. */
const val LIMIT = "hidden"
typealias Orders = List<Order>

/** One purchase. */
@Table(name = "orders", schema = "hidden")
data class Order(val id: Long, val note: String?) : Model(id), Comparable<Order> {
    private val hidden = "hidden"
    constructor(id: Long) : this(id, "hidden")

    companion object {
        const val PREFIX = "hidden"
        fun empty(): Order = Order(0)
    }
}

enum class State { OPEN, PAID }
object Carts : IntIdTable("carts")

interface Reader : java.io.Closeable {
    /** Finds one order. */
    suspend fun find(id: Long): Order?
}

fun <T> List<T>.second(orElse: () -> T = { error("hidden") }): T {
    val hidden = System.getenv("DATABASE_URL") // TODO: read it once
    return Cache.load(hidden).let { orElse() }
}

fun Route.carts() {
    get("/carts/{id}") { call.respond("hidden") }
    route("/health") {
        head { call.respond("hidden") }
    }
}

fun nearMisses() {
    client.get("/hidden") { header("hidden", call) }
    with(client) { post("/hidden") { setBody("hidden") } }
    if (!missing()) get("/hidden")
}

@RestController
@RequestMapping("/orders")
class OrderController(private val orders: Reader) {
    @GetMapping("/{id}", produces = ["hidden"])
    fun show(@PathVariable id: Long) = orders.find(id)

    @PostMapping
    fun create(order: Order) {}

    @RequestMapping(path = ["/all"], method = [RequestMethod.PUT])
    fun replace() {}
}

interface Billing {
    @GET("/hidden")
    fun invoice(): Invoice
}

class OrderTest {
    @Test
    fun `finds an order`() {
        assertEquals("hidden", rounded(1))
    }
}

class CartSpec : DescribeSpec({
    describe("a cart") {
        it("starts empty") { check("hidden") }
    }
})

fun Route.admin() {
    route("/admin/") {
        get("/users") { call.respond("hidden") }
        route("keys") {
            get { listKeys() }
            post { call.respond("hidden") }
            authenticate { delete { call.respond("hidden") } }
        }
        put("/flags") { call.respond("hidden") }
    }
    get("/open") { call.respond("hidden") }
}

class LineResource {
    @GET
    fun lines() {}
}
