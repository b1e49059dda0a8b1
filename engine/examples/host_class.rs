//! A Rust struct as a class: a constructor, methods, an accessor, a stored callback and an error of its own.

use cairn::{Class, Engine, Error, Function, Instance};
use std::fmt;

struct Account {
    owner: String,
    balance: u32,
}

impl Drop for Account {
    fn drop(&mut self) {
        println!("closed {}'s account", self.owner);
    }
}

#[derive(Debug)]
struct Overdrawn(u32);

impl fmt::Display for Overdrawn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "overdrawn by {}", self.0)
    }
}

impl std::error::Error for Overdrawn {}

fn main() -> cairn::Result<()> {
    let mut engine = Engine::new();
    let class = Class::new("Account")
        .constructor(|cx, (owner, on_withdrawal): (String, Function)| {
            // Kept in a slot, the callback may refer to its account, and both are still collected.
            cx.this::<Instance<Account>>()?.set_slot(cx, "onWithdrawal", on_withdrawal)?;
            Ok(Account { owner, balance: 100 })
        })
        .getter("balance", |_, account| Ok(account.balance))
        .method_mut("withdraw", |cx, account, amount: u32| {
            let left = account.balance.checked_sub(amount);
            account.balance =
                left.ok_or_else(|| Error::host(Overdrawn(amount - account.balance)))?;
            let listener: Function = cx.this::<Instance<Account>>()?.slot(cx, "onWithdrawal")?;
            listener.call::<()>(cx, amount)
        })
        .build(&mut engine)?;
    engine.set_global("Account", class)?;
    engine.set_function("print", |_, text: String| {
        println!("{text}");
        Ok(())
    })?;

    let script = "
        var account = new Account('Ada', amount => print(`withdrew ${amount}`));
        account.withdraw(30);
        account.balance";
    assert_eq!(engine.eval::<u32>(script)?, 70);

    let error = engine.eval::<()>("account.withdraw(75)").unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(Overdrawn(5))));
    println!("{error}");

    drop(error);
    engine.eval::<()>("account = null")?;
    engine.collect_garbage()?;
    println!("collected");
    Ok(())
}
