//! Writes Unicode's recommended emoji, one a line, for the properties of strings that ICU4X lacks.
//!
//! Linking `emojis` itself would add its names and thousands of relocations to every start-up.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let lines: Vec<&str> = emojis::iter()
        .flat_map(|emoji| emoji.skin_tones().map_or_else(|| vec![emoji], Iterator::collect))
        .map(emojis::Emoji::as_str)
        .collect();
    let directory = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&directory).join("emoji.txt"), lines.join("\n"))
}
