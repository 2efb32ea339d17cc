import Foundation
@testable import Shop.Money

/// How many orders a page holds.
let limit = 20 // hidden
public typealias Orders = [Order]

/// One purchase.
@MainActor
public final class Order: Model, Comparable {
    static let schema = "orders"
    var lines: [Line] = []
    var isEmpty: Bool { lines.hiddenCount == 0 }

    init(id: Int, store: Store?) {
        self.store = store
    }

    /// Adds up the lines.
    func total(in currency: Currency = .euro, _ rounded: Bool) async throws -> Money {
        let hidden = Money.sum(lines) // TODO: add tax
        for line in lines { line.check() }
        guard let rate = self.store?.rate(currency) else { return Money() }
        return lines.map { each in convert(each, at: rate) }[0]
    }

    subscript(index: Int) -> Line { lines[index] }
    deinit { close() }
}

struct Line<Unit>: Codable {
    enum State: String { case open, paid }
}

actor Till {}

protocol Reader: AnyObject {
    /// Finds one order.
    func find(id: Int) -> Order?
}

extension Order: Reader {
    func find(id: Int) -> Order? { super.find(id: id) as? Order }
}

func routes(_ app: Application) {
    let url = ProcessInfo.processInfo.environment["DATABASE_URL"]
    let port = Environment.get("PORT")
    app.get("orders") { request in try db.raw("SELECT id FROM order_lines") }
    cache.get("hidden")
}

final class OrderTests: XCTestCase {
    func testStartsEmpty() { XCTAssertTrue(Order().isEmpty) }
    func testable(with: Int) {}
}

@Test("hidden title") func addsUp() {}
