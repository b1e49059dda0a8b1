//! Classes from plain `impl` blocks, and conversions by `derive`.

use cairn::{Engine, Error, FromJs, IntoJs, Result};

#[derive(Clone, Debug, FromJs, IntoJs)]
struct Item {
    name: String,
    unit_price: f64,
    #[js(default)]
    is_gift: bool,
}

#[derive(Default)]
struct Basket {
    items: Vec<Item>,
}

#[cairn::class]
impl Basket {
    const CAPACITY: usize = 3;

    #[js(constructor)]
    fn new() -> Basket {
        Basket::default()
    }

    fn add_item(&mut self, item: Item) -> Result<()> {
        if self.items.len() == Basket::CAPACITY {
            return Err(Error::range_error("the basket is full"));
        }
        self.items.push(item);
        Ok(())
    }

    #[js(get)]
    fn total(&self) -> f64 {
        self.items.iter().filter(|item| !item.is_gift).map(|item| item.unit_price).sum()
    }

    #[js(iterator)]
    fn items(&self) -> Vec<Item> {
        self.items.clone()
    }
}

/// It holds the `Basket` that it inherits from.
struct Order {
    basket: Basket,
    address: String,
}

impl AsRef<Basket> for Order {
    fn as_ref(&self) -> &Basket {
        &self.basket
    }
}

impl AsMut<Basket> for Order {
    fn as_mut(&mut self) -> &mut Basket {
        &mut self.basket
    }
}

#[cairn::class(extends = Basket)]
impl Order {
    #[js(constructor)]
    fn new(address: String) -> Order {
        Order { basket: Basket::new(), address }
    }

    #[js(get)]
    fn address(&self) -> &str {
        &self.address
    }
}

fn main() -> Result<()> {
    let mut engine = Engine::new();
    let (basket, order) = (Basket::class().build(&mut engine)?, Order::class().build(&mut engine)?);
    engine.set_global("Basket", basket)?;
    engine.set_global("Order", order)?;
    let summary: String = engine.eval(
        "const order = new Order('the harbour');
         order.addItem({ name: 'rope', unitPrice: 12 });
         order.addItem({ name: 'map', unitPrice: 5, isGift: true });
         `${[...order].map(item => item.name).join(' and ')} to ${order.address}: ${order.total}`",
    )?;
    assert_eq!(summary, "rope and map to the harbour: 12");
    println!("{summary}");
    let mistake =
        engine.eval::<()>("order.addItem({ name: 'lamp', unitPrice: 'free' })").unwrap_err();
    println!("{mistake}");
    Ok(())
}
