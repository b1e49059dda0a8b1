//! One engine that loads, runs and unloads many plugins, each in a realm of its own, in flat memory.
//!
//! It takes the number of plugins as its argument.

use cairn::{Class, Context, Engine, Error, Function, Instance, ModuleSource, Realm, Result};
use std::sync::Arc;

const PLUGIN: &str = "
    import { prefix } from 'settings';
    const cache = Array.from({ length: 100 }, (_, index) => prefix + index);
    export const handle = (index) => { session.log(); return cache[index] };
    export const spin = () => { for (;;); };
";

/// What the host keeps for a plugin. Each holds a count of the host's, which shows when it has been dropped.
struct Session {
    calls: u32,
    _alive: Arc<()>,
}

struct Plugin {
    realm: Realm,
    handle: Function,
    spin: Function,
}

impl Plugin {
    fn load(cx: &mut Context, alive: &Arc<()>) -> Result<Plugin> {
        let realm = Realm::new(cx);
        let (handle, spin) = realm.enter(cx, |cx| {
            let log = |_: &mut Context, session: &mut Session, ()| {
                session.calls += 1;
                Ok(session.calls)
            };
            Class::new("Session").method_mut("log", log).build(cx)?;
            let session = Instance::new(cx, Session { calls: 0, _alive: alive.clone() })?;
            cx.set_global("session", session)?;
            cx.define_module(
                "settings",
                ModuleSource::Text("export const prefix = 'no. '".into()),
            )?;
            let exports = cx.eval_module("plugin.js", PLUGIN)?;
            Ok((exports.get(cx, "handle")?, exports.get(cx, "spin")?))
        })?;
        Ok(Plugin { realm, handle, spin })
    }

    /// With its work and its handles gone, nothing reaches the realm.
    fn unload(self, cx: &mut Context) -> Result<()> {
        self.realm.discard_work(cx)
    }
}

fn main() -> Result<()> {
    let count = std::env::args().nth(1).map_or(Ok(10_000), |it| it.parse().map_err(Error::host))?;
    let (mut engine, alive) = (Engine::builder().memory_limit(16 << 20).build(), Arc::new(()));
    let resident = Plugin::load(&mut engine, &alive)?;

    engine.set_fuel(Some(10_000));
    let stopped = Plugin::load(&mut engine, &alive)?.spin.call::<()>(&mut engine, ()).unwrap_err();
    print!("{}", engine.report(&stopped));
    engine.set_fuel(None);

    let mut first = None;
    for loaded in 1..=count {
        let plugin = Plugin::load(&mut engine, &alive)?;
        assert_eq!(plugin.handle.call::<String>(&mut engine, 7)?, "no. 7");
        plugin.unload(&mut engine)?;
        if loaded % 2000 == 0 {
            engine.collect_garbage()?;
            let used = engine.memory_used();
            println!("{loaded} plugins: {} KB", used >> 10);
            assert!(used < 2 * *first.get_or_insert(used), "memory has grown");
        }
    }

    engine.collect_garbage()?;
    assert_eq!(Arc::strong_count(&alive), 2, "only the resident plugin's session is left");
    println!("{}", resident.handle.call::<String>(&mut engine, 1)?);
    Ok(())
}
