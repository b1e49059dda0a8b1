//! cairn as a WebAssembly module, which holds one engine. `instance.js` is the other end of these imports and exports.
//!
//! The host puts a request in the *inbox* and calls `serve`, which passes the reply to an import. Meanwhile the engine may
//! make requests of its own, and finds each reply in the inbox.
#![cfg(target_family = "wasm")]
#![deny(unsafe_code)]

mod copy;
mod host;
mod message;
mod operations;

use cairn::{Engine, Error};
use message::{Reader, Writer};
use std::cell::{Cell, RefCell};

/// What a reply starts with.
const SUCCESS: usize = 0;
const EXCEPTION: usize = 1;
const LIMIT: usize = 2;
const FAILURE: usize = 3;

thread_local! {
    static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) };
    static INBOX: Cell<Option<Vec<u8>>> = const { Cell::new(None) };
}

// SAFETY: each only reads the bytes that it is given, and WebAssembly checks those reads.
#[allow(unsafe_code)]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn reply(bytes: *const u8, length: usize);
    safe fn request(bytes: *const u8, length: usize);
    safe fn panic(text: *const u8, length: usize);
}

/// Makes room for a message, and gives its address, or null if there is no room.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn inbox(length: usize) -> *mut u8 {
    let mut bytes = Vec::new();
    if bytes.try_reserve_exact(length).is_err() {
        return std::ptr::null_mut();
    }
    bytes.resize(length, 0);
    let address = bytes.as_mut_ptr();
    INBOX.set(Some(bytes));
    address
}

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn serve() {
    let outcome = INBOX.take().ok_or(Error::MemoryLimit).and_then(|request| {
        ENGINE.with_borrow_mut(|engine| operations::perform(engine, &mut Reader(&request)))
    });
    let Writer(message) = outcome.unwrap_or_else(|error| describe(&error));
    reply(message.as_ptr(), message.len());
}

fn describe(error: &Error) -> Writer {
    let mut message = Writer::default();
    match error {
        Error::Exception(it) => message.count(EXCEPTION).text(it.name()).text(it.message()),
        Error::MemoryLimit => message.count(LIMIT).text("memory"),
        Error::Timeout => message.count(LIMIT).text("time"),
        Error::OutOfFuel => message.count(LIMIT).text("fuel"),
        _ => message.count(FAILURE),
    }
    .text(&format!("{error:#}"));
    message
}

/// Sends the host a request, and gives its reply.
fn ask(Writer(message): &Writer) -> cairn::Result<Vec<u8>> {
    request(message.as_ptr(), message.len());
    INBOX.take().ok_or(Error::MemoryLimit)
}

/// A panic ends in a trap, which would say nothing of its cause.
fn report_panics() {
    std::panic::set_hook(Box::new(|cause| {
        let text = cause.to_string();
        panic(text.as_ptr(), text.len());
    }));
}
