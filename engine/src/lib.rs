//! A JavaScript engine whose interpreter state lives in managed frames.

mod bytecode;
mod compiler;
mod heap;
mod object;
mod value;
mod vm;
