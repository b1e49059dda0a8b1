//! Runs an untrusted script with async tools, captured output and an npm library.

use cairn::{Engine, Function};
use cairn_host::{Host, MemoryFiles};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A package as `npm install` leaves it. `Disk::within(folder)` serves real ones.
const FILES: [(&str, &str); 2] = [
    ("node_modules/mean/package.json", r#"{ "main": "mean.js" }"#),
    (
        "node_modules/mean/mean.js",
        "module.exports = (all) => all.reduce((a, b) => a + b) / all.length",
    ),
];

const SCRIPT: &str = r#"
    import mean from "mean";
    const readings = await Promise.all(["Oslo", "Nairobi"].map((city) => temperature(city)));
    await new Promise((resume) => setTimeout(resume, 5));
    console.log({ readings, mean: mean(readings) });
"#;

#[tokio::main(flavor = "current_thread")]
async fn main() -> cairn::Result<()> {
    let output = Arc::new(Mutex::new(String::new()));
    let sink = output.clone();
    let host = Host::new().console(move |_, text: &str| sink.lock().unwrap().push_str(text));
    let host = host.timers().web().modules(MemoryFiles::from_iter(FILES));
    let limits = Engine::builder().memory_limit(32 << 20).time_limit(Duration::from_secs(5));
    let mut engine = host.build(limits)?;

    let temperature =
        Function::new_async(&mut engine, "temperature", |_, city: String| async move {
            tokio::time::sleep(Duration::from_millis(10)).await;
            Ok(3 * city.len())
        });
    engine.set_global("temperature", temperature)?;

    let script = engine.compile_module("/main.js", SCRIPT)?;
    engine.run_async::<()>(&script).await?;
    print!("The script printed: {}", output.lock().unwrap());
    Ok(())
}
