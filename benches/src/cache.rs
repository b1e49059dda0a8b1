//! The directory, outside the tracked tree, that holds what the benchmark installs and assembles.

use std::{
    fs,
    path::{self, Path, PathBuf},
    process::{self, Command},
};

use anyhow::{Context, Result, ensure};

const PACKAGES: &str = include_str!("../support/package.json");
const NODE_LOADER: &str = include_str!("../support/node-script.cjs");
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
            output_of(Command::new("npm").arg("install").args(flags).current_dir(&directory))?;
            fs::write(installed, PACKAGES)?;
        }
        Ok(directory.join("node_modules"))
    }

    /// Installs QuickJS unless it is there, and gives its binary.
    pub fn quickjs(&self) -> Result<PathBuf> {
        let prefix = self.root.join(format!("quickjs-{QUICKJS_VERSION}"));
        let binary = prefix.join("bin/qjs");
        if !binary.exists() {
            eprintln!("installing QuickJS in {}", prefix.display());
            output_of(
                Command::new("micromamba")
                    .args(["create", "--yes", "--channel", "conda-forge", "--prefix"])
                    .arg(prefix)
                    .arg(format!("quickjs={QUICKJS_VERSION}")),
            )?;
        }
        Ok(binary)
    }
}

/// What a command prints, provided that it succeeds.
pub fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed ({})\n{errors}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
