//! Loaders that take time, deadlines, and what an error says of where a run was.

use crate::failure;
use cairn::{Context, Engine, Error, Function, ModuleLoader, ModuleSource, Result};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// It logs the start and the end of each load.
#[derive(Clone, Default)]
struct Remote(Arc<Mutex<Vec<String>>>);

impl ModuleLoader for Remote {
    fn load(&self, _: &mut Context, name: &str) -> Result<ModuleSource> {
        let (log, name) = (self.0.clone(), name.to_owned());
        log.lock().unwrap().push(format!("+{name}"));
        let text = match &*name {
            "main" => "import a from 'a'; import b from 'b'; export default a + b",
            "a" => "import 'main'; import c from 'c'; export default c",
            "b" => return Ok(ModuleSource::Text("import c from 'c'; export default c".into())),
            "c" => "export default await 21",
            "broken" => "import 'missing'; import 'absent'",
            _ => "",
        };
        Ok(ModuleSource::later(async move {
            tokio::task::yield_now().await;
            log.lock().unwrap().push(format!("-{name}"));
            match text {
                "" => Err(Error::host(format!("no {name}"))),
                text => Ok(ModuleSource::Text(text.into())),
            }
        }))
    }
}

#[tokio::test]
async fn imports_load_together_and_once() -> Result<()> {
    let remote = Remote::default();
    let mut engine = Engine::builder().module_loader(remote.clone()).build();
    assert!(matches!(engine.import("main"), Err(Error::Pending)));
    assert_eq!(engine.import_async("main").await?.get::<i32>(&mut engine, "default")?, 42);
    assert_eq!(remote.0.lock().unwrap()[..5], ["+main", "-main", "+a", "+b", "+c"]);
    assert_eq!(remote.0.lock().unwrap().len(), 7);
    Ok(())
}

#[tokio::test]
async fn a_failed_load_fails_the_import_and_can_be_tried_again() -> Result<()> {
    let builder = Engine::builder().on_unhandled_rejection(|_, reason| panic!("{reason}"));
    let mut engine = builder.module_loader(Remote::default()).build();
    for _ in 0..2 {
        assert_eq!(failure(engine.eval_async::<()>("import('broken')").await), "Error: no missing");
    }
    Ok(())
}

#[tokio::test]
async fn a_load_that_a_stop_has_dropped_starts_again() -> Result<()> {
    let mut engine = Engine::builder().module_loader(Remote::default()).fuel(1000).build();
    engine.import("c").unwrap_err();
    engine.eval::<()>("for (;;);").unwrap_err();
    engine.set_fuel(None);
    assert_eq!(engine.eval_async::<i32>("(await import('c')).default").await?, 21);
    Ok(())
}

#[tokio::test]
async fn a_forgotten_module_is_loaded_again() -> Result<()> {
    let mut engine = Engine::builder().module_loader(Remote::default()).build();
    let old = engine.import_async("c").await?;
    assert!(engine.forget_module("c") && !engine.forget_module("c"));
    assert!(!engine.import_async("c").await?.is_same(&mut engine, &old)?);
    Ok(())
}

#[tokio::test]
async fn an_evaluation_may_await_and_keeps_its_positions() -> Result<()> {
    let mut engine = Engine::new();
    assert_eq!(engine.eval_async::<i32>("const n = await 40; n + 2").await?, 42);
    assert_eq!(engine.eval_async::<i32>("var await = n; await").await?, 40);
    let error = engine.eval_async::<()>("await 0; missing").await.unwrap_err();
    assert_eq!(error.as_exception().unwrap().location().unwrap().to_string(), "<eval>:1:10");
    Ok(())
}

#[tokio::test]
async fn an_async_functions_error_has_the_frames_of_its_call() -> Result<()> {
    let mut engine = Engine::new();
    let fetch = Function::new_async(&mut engine, "fetch", |_, ()| async {
        Err::<(), _>(Error::host("offline"))
    });
    engine.set_global("fetch", fetch)?;
    let error = engine
        .eval_async::<()>("function load() {\n  return [fetch()][0] }\nload()")
        .await
        .unwrap_err();
    let exception = error.as_exception().unwrap();
    assert_eq!(exception.frames()[1].to_string(), "load (<eval>:2:11)");
    assert!(exception.stack().unwrap().contains("at load (<eval>:2:11)"));
    Ok(())
}

#[tokio::test]
async fn a_deadline_ends_waiting_and_running() -> Result<()> {
    let mut engine = Engine::new();
    let never = Function::new_suspending(&mut engine, "never", |_, ()| {
        std::future::pending::<Result<()>>()
    });
    engine.set_global("never", never)?;
    for source in ["never()", "for (;;);"] {
        engine.set_deadline(Some(Instant::now() + Duration::from_millis(20)));
        assert!(matches!(engine.eval_async::<()>(source).await, Err(Error::Timeout)));
    }
    engine.set_deadline(None);
    engine.run_until_idle().await
}

#[test]
fn each_limit_says_where_the_script_was() {
    let builders = [
        Engine::builder().fuel(5000),
        Engine::builder().memory_limit(1 << 20),
        Engine::builder().time_limit(Duration::from_millis(300)),
    ];
    for builder in builders {
        let source =
            "function hoard(list) {\n  let n = 0;\n  for (;;) list.push([n++]);\n}\nhoard([])";
        let mut engine = builder.build();
        let error = engine.eval::<()>(source).unwrap_err();
        let lines =
            engine.stopped_frames().iter().filter_map(|frame| Some(frame.location()?.line()));
        assert_eq!(lines.collect::<Vec<_>>(), [3, 5], "{error}");
        assert!(engine.report(&error).contains("3 |   for (;;)"));
    }
}

#[test]
fn a_report_has_the_line_the_calls_and_the_causes() {
    let mut engine = Engine::new();
    let error = engine.eval::<()>("'é'; throw new TypeError('bad', { cause: 'why' })").unwrap_err();
    let expected = [
        "TypeError: bad",
        " --> <eval>:1:12",
        "  |",
        "1 | 'é'; throw new TypeError('bad', { cause: 'why' })",
        "  |            ^",
        "    at <eval>:1:12",
        "Caused by: why",
    ];
    assert_eq!(engine.report(&error).lines().collect::<Vec<_>>(), expected);
}
