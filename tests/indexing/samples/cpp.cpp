#include <vector>
#include "shop/cart.h"

using std::vector;
extern "C" int shop_version(void);

namespace shop::billing {

constexpr char kCurrency[] = "hidden";
const std::string kGreeting("hidden");
using Prices = std::vector<Price>;
enum class State : int { kOpen, kPaid };

template <typename T>
concept Priced = requires(T item) { item.price(); };

/// What a customer means to buy.
template <typename T>
class Cart final : public Base<T>, private util::Counted, Plain {
 public:
  explicit Cart(int size) : size_(size) {}
  Cart(const Cart&) = delete;
  ~Cart();
  // The sum of all prices.
  virtual Money Total() const = 0;
  const Item& First() const { return items_.front(); }
  Item* Find(Id id);
  bool operator==(const Cart& other) const;
  operator bool() const { return size_ > 0; }
  static constexpr int kLimit = 64;
  struct Line { int count; };

 private:
  int size_ = 0;
  int count_ GUARDED_BY(mutex_);
  void (*on_change_)(int);
};

// Empties the cart.
template <typename T>
Cart<T>::~Cart() { Clear(); }

Money* Till::Drawer::Open(Key key) {
  std::lock_guard<Mutex> hidden(mutex_);
  auto hidden_till = std::make_unique<Till>(std::getenv("SHOP_TILL"));
  key.Turn<Left>();
  Log::Write(static_cast<int>(1), "hidden");
  return new Money();
}

auto Round(Money amount) -> Money { return amount; }
int Till::opened = 0;

}  // namespace shop::billing

namespace {
void Helper() {}
}

class SHOP_EXPORT Receipt : public Paper {
 public:
  void Print();
};

TEST(CartTest, StartsEmpty) { EXPECT_EQ(Total(), 0); }
TEST_F(TillTest, Opens) { Open("hidden"); }
BOOST_AUTO_TEST_CASE(rounds_down) { Round(1); }

TEST_CASE("a cart adds prices", "[cart]") {
  Cart<int> hidden(1);
  SECTION("twice") { Add(2); }
}
