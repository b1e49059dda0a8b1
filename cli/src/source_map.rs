//! Following a file's source map, for error reports: <https://tc39.es/ecma426/>

use base64::Engine;
use cairn::Context;
use cairn_host::shell::{Packages, name};
use oxc_sourcemap::SourceMap;
use std::collections::HashMap;
use std::fs;
use std::sync::Arc;
use url::Url;

/// A line and a column are counted from 1.
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The text of the line, if it is known.
    pub text: Option<String>,
}

pub struct SourceMaps {
    /// The map of each file that has been asked about, with the URL that its sources are relative to.
    maps: HashMap<String, Option<(SourceMap<'static>, Url)>>,
    /// Nothing is read that could not be imported.
    packages: Option<Arc<Packages>>,
}

impl SourceMaps {
    pub fn new(cx: &mut Context) -> SourceMaps {
        SourceMaps { maps: HashMap::new(), packages: Packages::of(cx).ok() }
    }

    /// `None` if the file has no sound map, or that has nothing for this place.
    pub fn original(&mut self, file: &str, line: u32, column: u32) -> Option<Place> {
        let packages = self.packages.as_deref()?;
        let (map, base) =
            self.maps.entry(file.into()).or_insert_with(|| load(packages, file)).as_ref()?;
        let (line, column) = (line.checked_sub(1)?, column.checked_sub(1)?);
        let token = map.lookup_token(&map.generate_lookup_table(), line, column)?;
        let (source, line) = (token.get_source_id()?, token.get_src_line());
        let root = map.get_source_root().filter(|root| !root.is_empty());
        let root = root.map_or(String::new(), |root| format!("{}/", root.trim_end_matches('/')));
        let url = base.join(&(root + map.get_source(source)?)).ok()?;
        let contents =
            map.get_source_content(source).map(String::from).or_else(|| read(packages, &url));
        Some(Place {
            file: url
                .to_file_path()
                .map_or_else(|()| url.to_string(), |path| path.display().to_string()),
            line: line + 1,
            column: token.get_src_col() + 1,
            text: contents.and_then(|text| text.lines().nth(line as usize).map(String::from)),
        })
    }
}

/// Only a local file is ever read.
fn read(packages: &Packages, url: &Url) -> Option<String> {
    let path = url.to_file_path().ok().filter(|_| url.scheme() == "file")?;
    let bytes = fs::read(packages.readable(&path)?).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').into())
}

fn load(packages: &Packages, file: &str) -> Option<(SourceMap<'static>, Url)> {
    let url = Url::from_file_path(packages.readable(&name::path(file))?).ok()?;
    let code = read(packages, &url)?;
    let mut comments = code.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let link =
        comments.by_ref().take(3).find_map(|line| line.rsplit_once("//# sourceMappingURL="))?.1;
    let (json, base) = match link.strip_prefix("data:") {
        Some(data) => {
            let bytes =
                base64::engine::general_purpose::STANDARD.decode(data.split_once("base64,")?.1);
            (String::from_utf8_lossy(&bytes.ok()?).into(), url)
        }
        None => url.join(link).ok().and_then(|url| Some((read(packages, &url)?, url)))?,
    };
    Some((SourceMap::from_json_string(&json).ok()?.into_owned(), base))
}
