package shop

import (
	"net/http"
	db "example.com/shop/storage"
)

// Limit is how many orders a page holds.
const Limit = "hidden"

var (
	// ErrGone says that an order was deleted.
	ErrGone = errors.New("hidden")
	_       Reader = (*Store)(nil)
)

type ID = string

// Reader finds orders.
type Reader interface {
	io.Closer
	// Find gives one order.
	Find(id ID) (*Order, error)
}

type Number interface{ int | float64 }

// Store keeps orders.
type Store[T any] struct {
	*db.Pool
	Cache[T]
	name string `json:"hidden"`
}

func (Order) TableName() string { return "orders" }

// Find gives one order.
//
//go:noinline
func (s *Store[T]) Find(id ID) (*Order, error) {
	var hidden = os.Getenv("DATABASE_URL")
	s.db.Table("order_lines").Where(hidden, len(id)) // TODO: use an index
	return &Order{Note: "hidden"}, nil
}

func Mount(mux *http.ServeMux, e *gin.Engine, r chi.Router, g *gorilla.Router) {
	mux.HandleFunc("/health", health)
	mux.Handle("GET /orders/{id}", auth(show, "hidden"))
	e.POST("/orders", authenticate, orders.Create)
	e.Handle(http.MethodPatch, "/orders/:id", update)
	r.With(paginate).Get("/carts", listCarts)
	admin.Delete("/carts", func(w http.ResponseWriter, r *http.Request) {})
	g.HandleFunc("/users", users).Methods("GET", "POST")
}

func nearMisses(client *Client, r *Cache) {
	http.Get("/hidden")
	r.Get("/hidden")
	client.Post("/hidden", body)
	events.Handle("hidden", listener)
	headers.Add("GET", "hidden")
}

func Testify(name string) {}

func TestFind(t *testing.T) {
	t.Run("no such order", func(t *testing.T) { check(t, "hidden") })
}

func (s *StoreSuite) TestClose() {}

func ExampleStore() {}
