use std::collections::HashMap;
use axum::{routing::get, Router};
use crate::{audit::log, money::{Cents, round}};
mod storage;

/// How many orders a page holds.
pub const LIMIT: &str = "hidden";
pub type Orders = HashMap<Id, Order>;

/// One purchase.
#[derive(Debug)]
#[diesel(table_name = orders)]
pub struct Order { note: String }
enum State { Open, Paid }

diesel::table! { carts (id) { id -> Int4 } }

pub trait Reader: Send + io::Source<Order> {
    type Key;
    /// Finds one order.
    fn find(&self, id: Id) -> Option<Order>;
}

impl<T: Clone> Reader for Store<T> {
    type Key = Id;
    fn find(&self, id: Id) -> Option<Order> {
        const HIDDEN: &str = "hidden";
        let hidden = std::env::var("DATABASE_URL").unwrap(); // TODO: read it once
        self.pool.fetch::<Order>(hidden, env!("CARGO_PKG_NAME"));
        tracing::info!("hidden");
        Some(Order { note: String::from("hidden") })
    }
}
impl<T> !Sync for Store<T> {}

macro_rules! cents { ($hidden:expr) => { "hidden" }; }

cfg_net! {
    /// Opens the connection.
    pub fn connect(url: &str) { let hidden = 1; }
}

#[get("/orders/{id}")]
async fn show(id: Path<Id>) -> impl Responder {}

#[route("/ping", method = "GET", method = "HEAD")]
async fn ping() {}

fn routes() -> Router {
    App::new().route("/health", web::get().to(health));
    Router::new()
        .route("/carts", post(carts::create))
        .route("/carts/{id}", get(show).put(update).delete(remove))
        .route("/", get(|| async { "hidden" }))
}

fn near_misses() {
    client.get("/hidden").send();
    planner.route("/hidden", shortest(graph));
    template::var("hidden");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixture() -> Order {}

    #[tokio::test]
    #[ignore = "hidden"]
    async fn finds_an_order() {
        assert_eq!(fixture().note, "hidden");
    }
}

fn with_locals() {
    impl Local {
        const HIDDEN: u8 = 1;
    }
}
