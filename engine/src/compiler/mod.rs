//! Compiles one function of a syntax tree to register bytecode.
#![forbid(unsafe_code)]
