//! Rust data into a script and back, through serde. It needs the `serde` feature.

use cairn::{Engine, Function, Serde};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
struct Order {
    customer: String,
    items: Vec<Item>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Item {
    name: String,
    price: f64,
}

fn main() -> cairn::Result<()> {
    let mut engine = Engine::new();
    let halve: Function = engine.eval(
        "order => ({ ...order, items: order.items.map(item => ({ ...item, price: item.price / 2 })) })",
    )?;

    let order =
        Order { customer: "Ada".into(), items: vec![Item { name: "tea".into(), price: 5.0 }] };
    let Serde(order): Serde<Order> = halve.call(&mut engine, Serde(&order))?;
    assert_eq!(order.items[0].price, 2.5);
    println!("{order:?}");

    let wrong = "({ customer: 'Bo', items: [{ name: 'air', price: 'free' }] })";
    let error = engine.eval::<Serde<Order>>(wrong).unwrap_err();
    assert!(error.to_string().starts_with("items[0].price: expected f64"));
    println!("{error}");
    Ok(())
}
