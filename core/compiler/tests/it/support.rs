//! What the tests share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use attrium_compiler::defs::{Config, Target};
use attrium_compiler::ir::Module;
use attrium_compiler::{Error, passes, text, wgsl};

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The WGSL and IR files in a folder of the crate.
pub(crate) fn sources(folder: &str) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|it| it != "out")).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

pub(crate) fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

/// A target that has every feature.
pub(crate) fn vulkan() -> Config {
    Config::for_target(Target::Vulkan)
}

/// An Intel target that has every type.
pub(crate) fn pvc() -> Config {
    Config::for_target(Target::Pvc)
}

/// Reads WGSL if the text has a WGSL entry point, and otherwise IR.
pub(crate) fn parse(source: &str, config: &Config) -> Result<Module, Error> {
    let mut module = if source.contains("@compute") {
        wgsl::parse(source, config)
    } else {
        text::parse(source, config)
    }?;
    module.validate_each_pass = true;
    Ok(module)
}

pub(crate) fn try_compile(source: &str, config: &Config) -> Result<Vec<u32>, Error> {
    passes::compile(&mut parse(source, config)?)
}

pub(crate) fn compile(source: &str, config: &Config) -> Vec<u32> {
    try_compile(source, config).unwrap_or_else(|error| {
        panic!("{}", error.diagnostics()[0].render("source", source, false))
    })
}

#[derive(Debug, PartialEq)]
pub(crate) struct Outcome {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Runs `attriumc` in a folder, with arguments that hold no spaces.
pub(crate) fn attriumc(folder: &Path, arguments: &str) -> Outcome {
    let output = piped(folder, arguments, "");
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().expect("no signal ends attriumc"), stdout, stderr }
}

/// The same, with some text as its standard input.
pub(crate) fn piped(folder: &Path, arguments: &str, input: &str) -> Output {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(input.as_bytes()).unwrap();
    drop(writer);
    let mut command = Command::new(env!("CARGO_BIN_EXE_attriumc"));
    command.current_dir(folder).env("NO_COLOR", "1").args(arguments.split_whitespace());
    command.stdin(reader).output().unwrap()
}
