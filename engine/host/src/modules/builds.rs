//! Choosing between a package's build for browsers and its plain one.
//!
//! The first is what a bundler takes, and it needs none of node's modules. But many such builds are made for a page, and
//! there is no page here. So the plain build is taken if the other needs a page, and it does not need node itself.
//! Both are judged by their tokens, and by those of the files that they import.

use super::Packages;
use super::resolve::{Build, By, is_path, package_of};
use crate::tokens::{self, Kind};
use oxc_resolver::{FileSystem, ResolveError};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The globals that only a page has, and that builds for one start from.
const PAGE: [&str; 3] = ["window", "document", "DOMParser"];

/// What one file's text shows.
#[derive(Default)]
struct Survey<'a> {
    /// It uses one of [`PAGE`], and neither declares it nor asks for its `typeof`.
    needs_page: bool,
    /// It exports something. If not, it is a script that defines a global.
    exports: bool,
    /// Those inside a `try` block are left out: the file can do without them.
    imports: Vec<(&'a str, By)>,
}

fn survey(source: &str) -> Survey<'_> {
    let (mut survey, mut is_used, mut is_checked) = (Survey::default(), [false; 3], [false; 3]);
    let (mut tokens, mut before, mut try_depth) = (tokens::split(source), [""; 3], None);
    while let Some(token) = tokens.next_token() {
        if token.is_blank() {
            continue;
        }
        try_depth = try_depth.filter(|&depth| tokens.depth() > depth);
        let page_name = |name| PAGE.iter().position(|&known| known == name);
        let specifier = || token.text.get(1..token.text.len() - 1).unwrap_or_default();
        let is_needed = token.kind == Kind::String && try_depth.is_none();
        match (before, token.text) {
            ([.., "try"], "{") => try_depth = try_depth.or(Some(tokens.depth() - 1)),
            ([_, "require", "("], _) if is_needed => {
                survey.imports.push((specifier(), By::Require))
            }
            ([.., "from" | "import"], _) if is_needed => {
                survey.imports.push((specifier(), By::Import));
            }
            (_, "exports" | "export") => survey.exports = true,
            ([.., "typeof" | "var" | "let" | "const"], name) | ([_, "typeof", "("], name) => {
                page_name(name).inspect(|&index| is_checked[index] = true);
            }
            ([_, ".", _], _) => {}
            ([.., name], "." | "[") | ([.., "new"], name) | ([.., "=" | "default"], name) => {
                page_name(name).inspect(|&index| is_used[index] = true);
            }
            _ => {}
        }
        before = [before[1], before[2], token.text];
    }
    survey.needs_page = is_used.into_iter().zip(is_checked).any(|(used, checked)| used && !checked);
    survey
}

impl Packages {
    /// Whether `folder` is in a package whose plain build has been taken, and whose `browser` field then has no say.
    pub(super) fn is_in_plain_build(&self, folder: &Path) -> bool {
        let file = folder.join("-");
        let is_beside =
            |plain: &Path| package_of(plain).is_some_and(|it| package_of(&file) == Some(it));
        self.choices.lock().iter().any(|([_, plain], &is_taken)| is_taken && is_beside(plain))
    }

    pub(super) fn prefers_plain(&self, for_browsers: &Path, plain: &Path) -> bool {
        let is_unfit = self.any_file(for_browsers, Build::ForBrowsers, |file, survey| {
            survey.needs_page
                || file == for_browsers && !survey.exports && survey.imports.is_empty()
        });
        is_unfit && !self.any_file(plain, Build::Plain, |_, _| false)
    }

    /// Whether `start`, or a file that it leads to, needs a module of node's or passes `test`. Other packages count only
    /// for a plain build, since each has its own choice of builds.
    fn any_file(&self, start: &Path, build: Build, test: impl Fn(&Path, &Survey) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![(start.to_owned(), build)], BTreeSet::<PathBuf>::new());
        while let Some((file, build_of_file)) = pending.pop() {
            let is_code = file.extension().is_none_or(|extension| extension != "json");
            let text = self.files.read_to_string(&file).ok().filter(|_| is_code);
            let (Some(text), Some(folder)) = (text, file.parent()) else { continue };
            let survey = survey(&text);
            if test(&file, &survey) {
                return true;
            }
            for (specifier, by) in survey.imports {
                if !is_path(specifier) && build == Build::ForBrowsers {
                    continue;
                }
                let way = if is_path(specifier) { build_of_file } else { Build::ForBrowsers };
                let found = match self.search_build(folder, specifier, by, way) {
                    Err(ResolveError::Ignored(_)) if build_of_file == Build::Plain => {
                        self.search_build(folder, specifier, by, Build::Plain)
                    }
                    found => found,
                };
                match found {
                    Ok(next) if seen.insert(next.clone()) => pending.push((next, way)),
                    Err(ResolveError::Builtin { .. }) => return true,
                    _ => {}
                }
            }
        }
        false
    }
}
