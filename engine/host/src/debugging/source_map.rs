//! Following a file's source map: <https://tc39.es/ecma426/>

use super::Position;
use crate::modules::{Packages, name};
use cairn::{Context, Location};
use data_url::DataUrl;
use oxc_sourcemap::{SourceMap, Token};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use url::Url;

/// A place as the user knows it. Its line and its column are counted from 1.
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    text: Text,
}

enum Text {
    /// Any place in the script.
    Script(Location),
    Original(Arc<str>),
    Unknown,
}

impl Place {
    /// The text of any line of its file.
    pub fn text_of_line(&self, line: u32) -> Option<String> {
        match &self.text {
            Text::Script(script) => script.text_of_line(line),
            Text::Original(text) => text.lines().nth(line.checked_sub(1)? as usize).map(Into::into),
            Text::Unknown => None,
        }
    }
}

pub struct SourceMaps {
    /// The map of each file that has been asked about.
    maps: HashMap<String, Option<Map>>,
    /// Nothing is read that could not be imported.
    packages: Option<Arc<Packages>>,
}

pub(super) struct Map {
    /// Sorted by their places in the generated file.
    tokens: Vec<Token>,
    sources: Vec<Option<Source>>,
}

struct Source {
    url: Url,
    /// Its path, or else its URL.
    file: String,
    /// Unless the map has it, it is read when it is first wanted.
    text: OnceLock<Option<Arc<str>>>,
}

impl SourceMaps {
    pub fn new(cx: &mut Context) -> SourceMaps {
        SourceMaps { maps: HashMap::new(), packages: Packages::of(cx).ok() }
    }

    /// `None` if the file has no sound map, or that has nothing for this place.
    pub fn original(&mut self, file: &str, line: u32, column: u32) -> Option<Place> {
        let packages = self.packages.clone()?;
        let (source, (line, column)) = self.of(file)?.find((line, column))?;
        let text = source.text.get_or_init(|| read(&packages, &source.url).map(Arc::from));
        let text = text.clone().map_or(Text::Unknown, Text::Original);
        Some(Place { file: source.file.clone(), line, column, text })
    }

    /// The original place if its text can be shown, and otherwise that in the script.
    pub fn place(&mut self, location: &Location) -> Place {
        let (file, line, column) = (location.file(), location.line(), location.column());
        let original = self.original(file, line, column);
        original.filter(|place| !matches!(place.text, Text::Unknown)).unwrap_or_else(|| Place {
            file: file.into(),
            line,
            column,
            text: Text::Script(location.clone()),
        })
    }

    /// The files that a script was made from.
    pub fn sources(&mut self, file: &str) -> Vec<String> {
        self.of(file).into_iter().flat_map(Map::files).map(String::from).collect()
    }

    pub(super) fn of(&mut self, file: &str) -> Option<&Map> {
        let packages = self.packages.as_deref()?;
        self.maps.entry(file.into()).or_insert_with(|| Map::load(packages, file)).as_ref()
    }
}

impl Map {
    fn load(packages: &Packages, file: &str) -> Option<Map> {
        let url = Url::from_file_path(packages.readable(&name::path(file))?).ok()?;
        let code = read(packages, &url)?;
        let link = link_in(&code)?;
        let (json, base) = match DataUrl::process(link) {
            Ok(data) => (String::from_utf8_lossy(&data.decode_to_vec().ok()?.0).into(), url),
            Err(_) => url.join(link).ok().and_then(|url| Some((read(packages, &url)?, url)))?,
        };
        let map = SourceMap::from_json_string(&json).ok()?;
        let root = map.get_source_root().filter(|root| !root.is_empty());
        let root = root.map_or(String::new(), |root| format!("{}/", root.trim_end_matches('/')));
        let source = |(index, name): (u32, Option<&str>)| {
            let url = base.join(&(root.clone() + name?)).ok()?;
            let path = url.to_file_path().map(|path| path.display().to_string());
            let text = map.get_source_content(index).map(|text| OnceLock::from(Some(text.into())));
            let file = path.unwrap_or_else(|()| url.to_string());
            Some(Source { url, file, text: text.unwrap_or_default() })
        };
        let mut tokens = Vec::from_iter(map.get_tokens());
        tokens.sort_by_key(generated);
        tokens.dedup_by_key(|token| generated(token));
        Some(Map { tokens, sources: (0..).zip(map.get_sources()).map(source).collect() })
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().flatten().map(|source| &*source.file)
    }

    /// The original file and line.
    pub fn line_of(&self, location: &Location) -> Option<(&str, u32)> {
        self.find(super::position(location)).map(|(source, (line, _))| (&*source.file, line))
    }

    fn find(&self, position: Position) -> Option<(&Source, Position)> {
        let before = &self.tokens[..self.tokens.partition_point(|it| generated(it) <= position)];
        let token = before.last().filter(|token| generated(token).0 == position.0)?;
        let source = self.sources.get(token.get_source_id()? as usize)?.as_ref()?;
        Some((source, from_zero(token.get_src_line(), token.get_src_col())))
    }
}

fn generated(token: &Token) -> Position {
    from_zero(token.get_dst_line(), token.get_dst_col())
}

fn from_zero(line: u32, column: u32) -> Position {
    (line.saturating_add(1), column.saturating_add(1))
}

/// The address in the `sourceMappingURL` comment that `code` ends with.
pub fn link_in(code: &str) -> Option<&str> {
    /// Other comments of tools may follow it.
    const LAST_LINES: usize = 3;
    let lines = code.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let link = lines.take(LAST_LINES).find_map(|line| line.rsplit_once("//# sourceMappingURL="))?.1;
    // With a quote in it, it is the end of a string.
    Some(link).filter(|link| !link.contains(['"', '\'', '`']))
}

/// Only a local file is ever read.
fn read(packages: &Packages, url: &Url) -> Option<String> {
    let path = url.to_file_path().ok().filter(|_| url.scheme() == "file")?;
    let bytes = packages.read(&path)?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').into())
}
