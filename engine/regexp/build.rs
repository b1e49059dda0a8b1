//! Writes Unicode's recommended emoji, one a line, for the properties of strings that ICU4X lacks.
//!
//! Linking `emojis` itself would add its names and thousands of relocations to every start-up. To save more room, a
//! line starts with a hexadecimal digit: how many of its first characters are left out, being those of the one before.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let mut lines: Vec<&str> = emojis::iter()
        .flat_map(|emoji| emoji.skin_tones().map_or_else(|| vec![emoji], Iterator::collect))
        .map(emojis::Emoji::as_str)
        .collect();
    lines.sort_unstable();
    let mut previous = "";
    let abridged = lines.iter().map(|&line| {
        let shared = previous.chars().zip(line.chars()).take_while(|(a, b)| a == b).count();
        previous = line;
        let count = char::from_digit(shared as u32, 16).expect("no emoji is that long");
        std::iter::once(count).chain(line.chars().skip(shared)).chain(['\n']).collect::<String>()
    });
    let text: String = abridged.collect();
    let directory = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&directory).join("emoji.txt"), text)
}
