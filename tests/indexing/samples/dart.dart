import 'package:shop/money.dart' as money;
import 'store.dart' show Store;
export 'tax.dart';
part 'order.g.dart';

/// How many orders a page holds.
const limit = 20; // hidden
final Store shared = Store();
var count = 0;
typedef Orders = List<Order>;

/// One purchase.
@immutable
class Order extends Model with Priced implements Comparable<Order> {
  static const prefix = 'hidden';
  final Store store;
  var cache = Cache();

  Order(this.store, {int id = 0});
  Order.empty() : store = Store() { reset(); }
  factory Order.parse(String text) => Order(const Store.named());

  /// Adds up the lines.
  @override
  Future<Money> total(Currency currency) async {
    final hidden = money.sum(lines); // TODO: add tax
    Store other = new Store();
    this.store.open().save(hidden, force: true);
    other?.save();
    other..flush();
    lines.forEach((line) => super.check(line));
    return convert(hidden);
  }

  bool get isEmpty => lines.isEmpty;
  set note(String text) {}
  bool operator ==(Object other) => false;
}

abstract class Reader {
  /// Finds one order.
  Order? find(int id);
}

mixin Priced on Model {}

enum State { open, paid }

extension Totals on Order {
  int twice() => db.query('SELECT id FROM order_lines');
}

String connect() => Platform.environment['DATABASE_URL'] ?? String.fromEnvironment('PORT');

void main() {
  group('a cart', () {
    test('starts empty', () {
      expect(Order.empty().isEmpty, true);
    });
  });
}
