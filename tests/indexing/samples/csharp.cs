using System.Linq;
using static Shop.Guards;
using Money = Shop.Billing.Amount;

var hidden = WebApplication.Create();
app.MapGet("/health", () => "hidden");
app.MapPost("/orders", Orders.Create);
app.MapMethods("/ping", new[] { "GET", "HEAD" }, Ping);

namespace Shop.Api
{
    public delegate void Changed(Order order);
    public enum State { Open, Paid }
    public record Line(string Name, int Count) : Entry(Name);
    public struct Point { }
    public interface IStore<T> : IDisposable { T Find(int id); }

    [Table("orders")]
    public class Order
    {
        public const string Label = "hidden";
        private static readonly Cache Recent = new Cache("hidden");
        private int _count;
        /// <summary>Who pays.</summary>
        public Customer? Buyer { get; set; }
        public static Order operator +(Order a, Order b) => a;
        public Line this[int index] => null;
        void Map(Builder builder) => builder.Entity<Line>().ToTable("lines");
    }

    /// <summary>
    /// Serves orders.
    /// </summary>
    [ApiController]
    [Route("api/orders")]
    public class OrdersController : ControllerBase, IStore<Order>
    {
        public OrdersController(ILogger logger) { }

        [HttpGet]
        public Task<List<Order>> List() => store.All<Order>();

        [HttpGet("{id}", Name = "hidden")]
        public Order Find(int id)
        {
            var hidden = Environment.GetEnvironmentVariable("SHOP_REGION");
            int Twice(int n) => n * 2; // TODO: cache
            logger?.Write(nameof(id));
            return new Shop.Order(Twice(id));
        }

        [HttpPost(Name = "hidden")]
        [Route("import")]
        public void Import(Line[] lines) { }
    }

    public class OrderTests
    {
        [Fact]
        public async Task Lists() { await client.GetAsync("/hidden"); }

        [TestCase("hidden")]
        public void Finds(string name) { }

        [Obsolete("hidden")]
        public void Helper() { }
    }
}
