//! What the compiler emits.
