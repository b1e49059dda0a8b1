use cairn::debug::{self, Debugger, Frame, Reason, Step};
use cairn::{Context, Engine, Error, Location, Progress, Result};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

fn variables(cx: &mut Context, frame: &Frame, are_local: bool) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for variable in frame.variables(cx)? {
        if variable.is_local() == are_local && variable.name() != "this" {
            let value = variable.value().map_or(Ok("?".into()), |value| value.to_text(cx))?;
            found.push(format!("{}={value}", variable.name()));
        }
    }
    found.sort();
    Ok(found)
}

fn pause_in(engine: &mut Engine, source: &str) -> Result<Vec<Frame>> {
    let script = engine.compile("paused.js", source)?;
    engine.start(&script)?;
    assert_eq!(engine.resume::<()>(100)?, Progress::Paused);
    Ok(debug::frames(engine))
}

const WAITING: &str = "function outer(shared) {
  return { name: 'it', wait(first) {
    let go = false;
    { let closed = 1; }
    while (!go);
    const later = shared + first;
    return later;
  } }.wait(2, 'extra');
}
outer(40)";

#[test]
fn a_paused_frame_can_be_read_and_changed() -> Result<()> {
    let mut engine = Engine::new();
    debug::keep_variables(&mut engine);
    let frames = pause_in(&mut engine, WAITING)?;
    let place =
        |frame: &Frame| (frame.call().function_name().to_owned(), frame.location().unwrap().line());
    let places: Vec<_> = frames.iter().map(place).collect();
    assert_eq!(places, [("wait".into(), 5), ("outer".into(), 8), (String::new(), 10)]);

    let wait = &frames[0];
    assert_eq!(wait.this().as_object().unwrap().get::<String>(&mut engine, "name")?, "it");
    assert_eq!(wait.arguments().len(), 2);
    assert_eq!(wait.arguments()[1].to_text(&mut engine)?, "extra");
    assert_eq!(variables(&mut engine, wait, true)?, ["first=2", "go=false", "later=?"]);
    assert_eq!(variables(&mut engine, wait, false)?, ["shared=40"]);
    assert!(matches!(wait.evaluate(&mut Engine::new(), "go"), Err(Error::WrongEngine)));
    wait.evaluate(&mut engine, "go = true, shared++")?;
    assert_eq!(engine.resume(100)?, Progress::Done(43));
    Ok(())
}

#[test]
fn a_pause_at_a_call_shows_its_parameters() -> Result<()> {
    let mut engine = Engine::new();
    debug::keep_variables(&mut engine);
    let frames = pause_in(&mut engine, "const dive = level => dive(level + 1); dive(0)")?;
    let level = frames[0].evaluate(&mut engine, "level")?.as_number();
    assert!(level > Some(90.0) && level == frames[0].arguments()[0].as_number());
    Ok(())
}

#[test]
fn ordinary_code_shows_its_frames_but_no_variables() -> Result<()> {
    let mut engine = Engine::new();
    let frames = pause_in(&mut engine, WAITING)?;
    assert_eq!(frames[0].arguments()[0].as_number(), Some(2.0));
    assert!(frames[0].variables(&mut engine)?.is_empty());
    assert_eq!(frames[0].evaluate(&mut engine, "typeof go")?.to_text(&mut engine)?, "undefined");
    Ok(())
}

#[test]
fn frames_can_be_read_at_every_pause() -> Result<()> {
    let source = "class A { #x = 1; constructor(...rest) { for (let n of rest) { let m = n; (() => m + this.#x)(); } } }
        class B extends A { y = [3, 1, 2].sort((a, b) => a - b); constructor(a = 1, { b } = { b: 2 }) { super(a, b); } }
        function* numbers(limit) { for (let n = 0; n < limit; n++) { const m = n; yield m; } }
        function sloppy(a) { with ({ b: 1 }) try { throw a; } catch (error) { for (var n = 2; n--;) eval('b'); } }
        (async () => { for (const n of numbers(2)) { await JSON.stringify([new B()], (_, it) => it); sloppy(n); } return 1; })()";
    for is_kept in [true, false] {
        let mut engine = Engine::new();
        if is_kept {
            debug::keep_variables(&mut engine);
        }
        let script = engine.compile("all.js", source)?;
        engine.start(&script)?;
        let mut seen = 0;
        while engine.resume(0)? != Progress::Done(1) {
            for frame in debug::frames(&mut engine) {
                frame
                    .arguments()
                    .iter()
                    .chain([frame.this()])
                    .try_for_each(|it| it.type_of(&mut engine).map(drop))?;
                for variable in frame.variables(&mut engine)? {
                    let Some(value) = variable.value() else { continue };
                    let evaluated = frame.evaluate(&mut engine, variable.name())?;
                    assert!(value.is_same(&mut engine, &evaluated)?, "{}", variable.name());
                    seen += 1;
                }
            }
        }
        assert_eq!(seen > 50, is_kept);
    }
    Ok(())
}

struct Stepper(Sender<(Reason, u32)>);

impl Debugger for Stepper {
    fn is_breakpoint(&mut self, location: &Location, _: usize) -> bool {
        location.line() == 5
    }

    fn stopped(
        &mut self,
        _: &mut Context,
        reason: Reason,
        frames: Vec<Frame>,
    ) -> Result<Option<Step>> {
        let line = frames[0].location().unwrap().line();
        self.0.send((reason, line)).unwrap();
        Ok(match line {
            5 => Some(Step::Over(frames[0].depth())),
            6 => Some(Step::Into),
            _ => None,
        })
    }
}

#[test]
fn a_debugger_breaks_and_steps() -> Result<()> {
    let (mut engine, (sender, stops)) = (Engine::new(), mpsc::channel());
    debug::attach(&mut engine, Stepper(sender), None);
    engine.eval::<()>("function f() {\nreturn 1;\n}\nf();\nf();\nf();\nf();\ndebugger;")?;
    let expected =
        [(Reason::Breakpoint, 5), (Reason::Step, 6), (Reason::Step, 2), (Reason::Statement, 8)];
    assert_eq!(stops.try_iter().collect::<Vec<_>>(), expected);
    Ok(())
}

#[test]
fn sampling_sees_the_running_calls_until_it_is_stopped() -> Result<()> {
    let (mut engine, (sender, samples)) = (Engine::new(), mpsc::channel());
    engine.eval::<()>("function busy() { for (let n = 0; n < 5000; n++); }")?;
    debug::start_sampling(&mut engine, Duration::ZERO, move |calls| sender.send(calls).unwrap());
    engine.eval::<()>("busy()")?;
    debug::stop_sampling(&mut engine);
    assert!(samples.iter().filter(|calls| calls[0].function_name() == "busy").count() >= 4);
    Ok(())
}

#[test]
fn a_sample_tells_functions_apart_and_skips_what_is_set_aside() -> Result<()> {
    let (mut engine, (sender, samples)) = (Engine::new(), mpsc::channel());
    let source = "function busy() { for (let n = 0; n < 5000; n++); }\nfunction aside() { busy() }";
    engine.compile("a.js", source).and_then(|script| engine.run::<()>(&script))?;
    debug::start_sampling(&mut engine, Duration::ZERO, move |calls| sender.send(calls).unwrap());
    debug::without_sampling(&mut engine, |cx| cx.eval::<()>("aside()"))?;
    assert!(samples.try_recv().is_err());
    engine.eval::<()>("busy()")?;
    let calls: Vec<_> = samples.try_iter().filter(|calls| calls.len() == 2).collect();
    let start = calls[0][0].function_location().unwrap();
    assert_eq!((start.to_string(), start.text_of_line(3)), ("a.js:1:1".into(), None));
    assert_eq!(start.text_of_line(2).unwrap(), "function aside() { busy() }");
    assert_eq!(Some(start), calls[1][0].function_location());
    assert_ne!(Some(start), calls[1][1].function_location());
    Ok(())
}

#[test]
fn sampling_changes_no_fuel() -> Result<()> {
    let used = |interval: Option<Duration>| -> Result<_> {
        let mut engine = Engine::builder().fuel(1 << 30).build();
        interval.inspect(|&interval| debug::start_sampling(&mut engine, interval, drop));
        engine.eval::<()>("for (let n = 0; n < 3000; n++) [n].map(String)").map(|()| engine.fuel())
    };
    assert_eq!(used(Some(Duration::from_micros(20)))?, used(None)?);
    Ok(())
}

#[test]
fn a_scripts_statements_globals_and_bytecode_can_be_listed() -> Result<()> {
    let mut engine = Engine::new();
    debug::keep_variables(&mut engine);
    engine.set_function("declared", |cx, ()| Ok(debug::frames(cx)[1].declared_globals()))?;
    let source = "let a = 1;\nfunction inner() {\n  return declared();\n}\nvar b = [declared(), inner()];\nconst c = null.x;";
    let script = engine.compile("a.js", source)?;
    assert_eq!(Vec::from_iter(debug::statements(&script).iter().map(|it| it.line())), [1, 3, 5, 6]);
    assert!(debug::bytecode(&script).contains("function inner (a.js:2:1)\n"));
    assert!(engine.run::<()>(&script).is_err());
    let [mut outer, inner] = engine.global::<[Vec<String>; 2]>("b")?;
    outer.retain(|name| name != "inner");
    assert_eq!((outer.join(" "), inner.len()), ("a c b".into(), 0));
    let variables = debug::global_variables(&mut engine);
    let held =
        variables.iter().map(|it| (it.name(), it.value().and_then(|value| value.as_number())));
    assert_eq!(Vec::from_iter(held), [("a", Some(1.0)), ("c", None)]);
    Ok(())
}

#[test]
fn any_thrown_value_has_a_location_once_throws_are_tracked() {
    let mut engine = Engine::new();
    let place = |engine: &mut Engine, source| {
        let error = engine.eval::<()>(source).unwrap_err();
        error.as_exception().unwrap().location().map(|place| place.to_string())
    };
    assert_eq!(place(&mut engine, "1; throw 5"), None);
    debug::track_throws(&mut engine);
    assert_eq!(place(&mut engine, "1; throw 5").unwrap(), "<eval>:1:4");
    assert_eq!(place(&mut engine, "\nthrow {}").unwrap(), "<eval>:2:1");
}
