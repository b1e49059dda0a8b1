//! The directory, outside the tracked tree, that holds what the benchmark installs and assembles.

use std::{
    fs,
    path::{self, Path, PathBuf},
    process::{self, Command},
};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::benches;

const PACKAGES: &str = include_str!("../support/package.json");
const NODE_LOADER: &str = include_str!("../support/node-script.cjs");
const NODE_VERSION: &str = "26.10.0";
const QUICKJS_VERSION: &str = "2025.09.13";

pub struct Cache {
    pub root: PathBuf,
}

impl Cache {
    pub fn open(root: &Path) -> Result<Self> {
        fs::create_dir_all(root).with_context(|| format!("cannot create {}", root.display()))?;
        Ok(Self { root: path::absolute(root)? })
    }

    /// A file that no other run of the benchmark uses.
    pub fn scratch(&self, extension: &str) -> PathBuf {
        self.root.join(format!("scratch-{}.{extension}", process::id()))
    }

    /// The script through which node runs the others.
    pub fn node_loader(&self) -> Result<PathBuf> {
        let path = self.root.join("node-script.cjs");
        if !fs::read_to_string(&path).is_ok_and(|text| text == NODE_LOADER) {
            fs::write(&path, NODE_LOADER)?;
        }
        Ok(path)
    }

    /// Installs the npm packages unless they are there, and gives their directory.
    pub fn packages(&self) -> Result<PathBuf> {
        let directory = self.root.join("inputs");
        let installed = directory.join("installed.json");
        if !fs::read_to_string(&installed).is_ok_and(|text| text == PACKAGES) {
            eprintln!("installing the inputs in {}", directory.display());
            fs::create_dir_all(&directory)?;
            fs::write(directory.join("package.json"), PACKAGES)?;
            let flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"];
            let node = self.node()?;
            let mut npm = Command::new(&node);
            npm.arg(node.with_file_name("npm")).arg("install").args(flags);
            output_of(npm.current_dir(&directory))?;
            fs::write(installed, PACKAGES)?;
        }
        Ok(directory.join("node_modules"))
    }

    pub fn node(&self) -> Result<PathBuf> {
        Ok(self.conda_package("nodejs", NODE_VERSION)?.join("node"))
    }

    pub fn quickjs(&self) -> Result<PathBuf> {
        Ok(self.conda_package("quickjs", QUICKJS_VERSION)?.join("qjs"))
    }

    /// Installs a package from conda-forge unless it is there, and gives the directory of its programs.
    fn conda_package(&self, name: &str, version: &str) -> Result<PathBuf> {
        let prefix = self.root.join(format!("{name}-{version}"));
        let programs = prefix.join("bin");
        if !programs.exists() {
            eprintln!("installing {name} in {}", prefix.display());
            output_of(
                Command::new("micromamba")
                    .args(["create", "--yes", "--channel", "conda-forge", "--prefix"])
                    .arg(prefix)
                    .arg(format!("{name}={version}")),
            )?;
        }
        Ok(programs)
    }

    /// Builds quickjs-ng unless it is there, and gives its binary. The source is the copy in the
    /// rquickjs-sys crate, so `Cargo.lock` pins it. The flags are those of its own release build.
    pub fn quickjs_ng(&self) -> Result<PathBuf> {
        const FLAGS: &str = "-O3 -DNDEBUG -D_GNU_SOURCE -funsigned-char -fvisibility=hidden -I.";
        const SOURCES: &str = "qjs.c quickjs.c quickjs-libc.c dtoa.c libregexp.c libunicode.c \
            gen/repl.c gen/standalone.c";
        let (version, directory) = locked_crate("rquickjs-sys")?;
        let binary = self.root.join(format!("qjs-ng-from-rquickjs-{version}"));
        if !binary.exists() {
            eprintln!("building quickjs-ng as {}", binary.display());
            output_of(
                Command::new("cc")
                    .args(FLAGS.split(' ').chain(SOURCES.split(' ')))
                    .args(["-lm", "-ldl", "-lpthread", "-o"])
                    .arg(&binary)
                    .current_dir(directory.join("quickjs")),
            )?;
        }
        Ok(binary)
    }
}

/// The version and the source directory of a crate that the workspace depends on.
fn locked_crate(name: &str) -> Result<(String, PathBuf)> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    #[derive(Deserialize)]
    struct Package {
        name: String,
        version: String,
        manifest_path: PathBuf,
    }
    let arguments = "metadata --format-version=1 --all-features --filter-platform=host-tuple";
    let mut cargo = Command::new(env!("CARGO"));
    let json = output_of(cargo.args(arguments.split(' ')).current_dir(benches()))?;
    let Metadata { packages } = serde_json::from_str(&json)?;
    let package = packages.into_iter().find(|package| package.name == name);
    let package = package.with_context(|| format!("the workspace does not depend on {name}"))?;
    Ok((package.version, package.manifest_path.with_file_name("")))
}

/// What a command prints, provided that it succeeds.
pub fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed ({})\n{errors}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
