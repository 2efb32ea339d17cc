package shop;

import java.util.*;
import static shop.Money.round;

/** One purchase. */
@Entity
@Table(name = "orders", schema = "hidden")
class Order extends Model<Order> implements Comparable<Order>, java.io.Serializable {
    /** How many a page holds. */
    public static final String LIMIT = "hidden";
    private String hidden = "hidden";

    Order(String note) {}

    enum State { OPEN, PAID }
}

record Line(Order order, int count) implements Priced {}

interface Reader extends Closeable {
    String NAME = "hidden";

    /** Finds one order. */
    Optional<Order> find(long id);
}

@interface Audited { String reason() default "hidden"; }

@RestController
@RequestMapping("/orders")
class OrderController {
    /**
     * Shows one order.
     */
    @GetMapping(value = "/{id}", produces = "hidden")
    public Order show(@PathVariable long id) {
        String hidden = System.getenv("DATABASE_URL"); // TODO: read it once
        return new Cache<Order>(hidden).load(Orders.byId(id));
    }

    @PostMapping
    void create(Order order) {}

    @RequestMapping(path = {"/a", "/b"}, method = {RequestMethod.PUT, RequestMethod.PATCH})
    void update() {}

    void nearMisses() {
        client.get("/hidden");
        System.getProperty("hidden");
    }
}

@Path("/carts")
class CartResource {
    @GET
    List<Cart> list() {}

    @DELETE
    @Path("{id}")
    void remove(long id) {}
}

@FeignClient("hidden")
interface Billing {
    @GetMapping("/hidden")
    Invoice invoice();
}

class OrderTest {
    @BeforeEach
    void prepare() {}

    @Test
    void findsAnOrder() { assertEquals("hidden", round(1)); }
}
