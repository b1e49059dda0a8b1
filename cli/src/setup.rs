//! Making an engine as the flags say: the host library's parts, and what the command line adds to them.

use crate::options::Options;
use crate::output::{self, Channel, StandardStreams};
use crate::program::Rejections;
use crate::qjs::{self, streams};
use crate::report::Failure;
use crate::{deadline, event_loop, profiler, source, sys};
use cairn::{Builder, Context, Engine, Error, Function, IntoJs, Object, Rest, Result, Value};
use cairn_host::shell::{self, Bytes, Hooks, Settings};
use cairn_host::{Disk, Entry, Files, Host};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The REPL tells of this many unhandled rejections at a time. A program ends at the first.
const MAX_REJECTIONS: usize = 100;

#[inline(never)]
pub fn new_engine(options: &Options) -> Result<Engine, Failure> {
    let disk = match &options.sandbox_folder {
        Some(folder) => Disk::within(folder).map_err(|error| Failure::unreadable(folder, error))?,
        None => Disk::everything(),
    };
    let hooks = CommandLine {
        main: options.main.clone(),
        arguments: options.arguments.iter().map(|word| word.to_string_lossy().into()).collect(),
        is_sandboxed: options.sandbox,
        has_std: options.std,
        ignores_rejections: options.no_unhandled_rejection,
    };
    let (builder, arguments) =
        (with_limits(with_locale(Engine::builder()), options), hooks.arguments.clone());
    let host =
        Host::new().console(StandardStreams).timers().web().workers().modules(Flushing(disk));
    let host = options.conditions.iter().fold(host, Host::condition);
    let mut engine = shell::with_hooks(host, hooks)
        .build(builder.snapshot_hooks("cairn", event_loop::SavedHandlers))?;
    add_globals(&mut engine, arguments, options.sandbox)?;
    Ok(engine)
}

fn with_locale(builder: Builder) -> Builder {
    #[cfg(feature = "intl")]
    if let Some(tag) = crate::locale::of_environment() {
        return builder.locale(tag);
    }
    builder
}

fn with_limits(mut builder: Builder, options: &Options) -> Builder {
    if let Some(bytes) = options.memory_limit {
        sys::keep_small_pages();
        builder = builder.memory_limit(bytes);
    }
    if let Some(bytes) = options.stack_size {
        builder = builder.stack_size(bytes);
    }
    if options.no_unhandled_rejection {
        return builder;
    }
    let most = if options.interactive { MAX_REJECTIONS } else { 1 };
    builder.on_unhandled_rejection(move |cx, reason| {
        let Rejections(reasons) = cx.data();
        if reasons.len() < most {
            reasons.push(reason);
        }
    })
}

/// Finds the program's names, and the folder of a sandbox: that of the script, or else the current one.
pub fn locate(options: &mut Options) -> Result<(), Failure> {
    let script = options.file();
    let main = script.map(|path| (path.to_string_lossy().into(), source::module_name(path)));
    if options.sandbox {
        let path = script.unwrap_or(Path::new("."));
        let real = path.canonicalize().map_err(|error| Failure::unreadable(path, error))?;
        options.sandbox_folder = Some(script.and(real.parent()).unwrap_or(&real).into());
    }
    options.main = main;
    Ok(())
}

fn add_globals(cx: &mut Context, arguments: Vec<String>, is_sandboxed: bool) -> Result<()> {
    cairn::debug::track_throws(cx);
    let names: &[&str] = &["scriptArgs", "print", "__loadScript"];
    let names = if is_sandboxed { &names[..2] } else { names };
    cx.globals().define_lazy_all(cx, names, move |cx, name| match name {
        "scriptArgs" => arguments.clone().into_js(cx),
        "print" => Ok(Function::new(cx, name, print).into()),
        _ => Ok(Function::new(cx, name, qjs::load_script).into()),
    })
}

/// As in QuickJS, it has no format strings, and does not flush.
fn print(cx: &mut Context, arguments: Rest<Value>) -> Result<()> {
    shell::tell_inspector(cx, "log", &arguments);
    let mut text = shell::join(cx, Settings::new(Channel::Output.palette()), &arguments)?;
    text.push(cx, "\n")?;
    output::write(&*text);
    Ok(())
}

/// Makes `std`, `os` and `bjson` global.
pub fn install_std(cx: &mut Context) -> Result<()> {
    let global = cx.globals();
    define_std(cx, &global)
}

/// It is in a group, so that a checkpoint can be bound to it whether or not the resuming engine has these globals.
pub fn define_std(cx: &mut Context, object: &Object) -> Result<()> {
    cx.in_group("cairn:std", |cx| {
        object.define_lazy_all(cx, &["std", "os", "bjson"], |cx, name| {
            cx.import(&format!("qjs:{name}"))
        })
    })
}

struct CommandLine {
    /// The program's path as the user gave it, and its name as a module.
    main: Option<(String, String)>,
    arguments: Vec<String>,
    is_sandboxed: bool,
    has_std: bool,
    ignores_rejections: bool,
}

impl Hooks for CommandLine {
    fn main_names(&self) -> Option<(&str, &str)> {
        self.main.as_ref().map(|(script, module)| (&**script, &**module))
    }

    /// A package that requires `os` means node's.
    fn find_module(&self, specifier: &str, is_required: bool) -> Result<Option<&'static str>> {
        match qjs::resolve(specifier).filter(|_| !is_required || specifier != "os") {
            Some(_) if self.is_sandboxed => {
                Err(Error::host(format!("The module '{specifier}' is withheld by --sandbox")))
            }
            name => Ok(name),
        }
    }

    fn module_exports(&self, cx: &mut Context, name: &str) -> Result<Object> {
        qjs::exports(cx, name)
    }

    fn parse_json5(&self, cx: &mut Context, text: &Value) -> Result<Value> {
        qjs::parse_extended_json(cx, text)
    }

    fn read(&self, cx: &mut Context, files: &dyn Files, path: &Path) -> Result<io::Result<Bytes>> {
        let file = streams::opening(cx, || files.open(path))?;
        let length = || path.metadata().map_or(0, |file| file.len());
        file.map_or_else(|error| Ok(Err(error)), |file| source::read_all(cx, file, length()))
    }

    fn parsing(&self, cx: &mut Context, work: &mut dyn FnMut(&mut Context)) {
        profiler::aside(cx, profiler::PARSING, work);
    }

    fn flush_output(&self) {
        output::flush();
    }

    fn worker_builder(&self, builder: Builder) -> Builder {
        let builder = with_locale(builder);
        if self.ignores_rejections { builder.on_unhandled_rejection(|_, _| {}) } else { builder }
    }

    fn prepare_worker(&self, cx: &mut Context) -> Result<()> {
        deadline::apply(cx)?;
        add_globals(cx, self.arguments.clone(), self.is_sandboxed)?;
        if self.has_std { install_std(cx) } else { Ok(()) }
    }

    fn worker_turn(&self, cx: &mut Context) -> Result<bool> {
        event_loop::turn(cx, false)
    }
}

/// The disk as the program has left it: it may have just written the file that it imports.
struct Flushing(Disk);

impl Files for Flushing {
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.real_path(path)
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        self.0.entry(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        streams::flush_all();
        self.0.open(path)
    }

    fn current_folder(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }

    fn is_confined(&self) -> bool {
        self.0.is_confined()
    }
}
