//! Generating headers in a folder, and building programs there.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::folder::{Folder, finish};

pub(crate) const GCC: &str = "g++";
pub(crate) const CLANG: &str = "clang++";
pub(crate) const MINGW: &str = "x86_64-w64-mingw32-g++";
pub(crate) const SANITIZE: &str =
    "-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

const STRICT: &str = "-std=c++17 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wswitch-enum \
    -Werror -fno-exceptions -fno-rtti";

/// Which files hold a registry.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// A header that has everything.
    Lone,
    /// A small header and a source.
    Split,
}

impl Form {
    /// The flags of `generate` that write the files for the namespace `name`.
    pub(crate) fn flags(self, name: &str) -> String {
        let header = format!("--namespace {name} -o {name}.hpp");
        match self {
            Self::Lone => header,
            Self::Split => format!("{header} --source {name}.cpp"),
        }
    }

    /// What a compiler must be given for those, besides the program's own files.
    pub(crate) fn source(self, name: &str) -> String {
        match self {
            Self::Lone => String::new(),
            Self::Split => format!("{name}.cpp"),
        }
    }
}

/// A path from the root of the repository.
pub(crate) fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

impl Folder {
    /// Writes `NAME.hpp`, in the namespace `NAME`, from these definitions.
    #[track_caller]
    pub(crate) fn generate(&self, name: &str, definitions: &str) {
        self.generate_as(Form::Lone, name, definitions);
    }

    #[track_caller]
    pub(crate) fn generate_as(&self, form: Form, name: &str, definitions: &str) {
        self.write(&format!("{name}.toml"), definitions);
        self.run(&format!("generate {name}.toml {}", form.flags(name)), 0);
    }

    /// Writes the headers that `programs/` include.
    pub(crate) fn with_headers(form: Form) -> Self {
        let folder = Self::empty();
        for (name, path) in [
            ("defs", "defs/registry.toml"),
            ("dsp", "tests/registries/dsp.toml"),
            ("embedding", "macros/cli/tests/cpp/programs/embedding.toml"),
            ("gpu", "tests/registries/gpu.toml"),
            ("promises", "macros/cli/tests/cpp/programs/promises.toml"),
        ] {
            let arguments = format!("generate {}", form.flags(name));
            finish(folder.command(&arguments).arg(in_repository(path)), 0);
        }
        folder
    }

    /// A compiler under the flags that the header promises to pass. It also finds what is in
    /// `programs/`, and a later `-std` wins.
    pub(crate) fn compiler(&self, compiler: &str, arguments: &str) -> Command {
        let mut command = Command::new(compiler);
        command.args(STRICT.split(' ')).current_dir(self.path(""));
        command.args(["-I.", "-I"]).arg(in_repository("macros/cli/tests/cpp/programs"));
        command.arg("-I").arg(in_repository("macros/cli/tests/cpp"));
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs a compiler, which must succeed and say nothing.
    #[track_caller]
    pub(crate) fn compile(&self, compiler: &str, arguments: &str) {
        assert_eq!(finish(&mut self.compiler(compiler, arguments), 0).stderr, "");
    }

    /// Builds and runs `main.cpp`, with these statements in its `main`.
    #[track_caller]
    pub(crate) fn run_main(&self, compiler: &str, before: &str, statements: &str) {
        let main = format!("#include \"expect.hpp\"\n{before}\nint main() {{\n{statements}\n}}\n");
        self.write("main.cpp", main);
        self.compile(compiler, "main.cpp");
        finish(&mut self.program(), 0);
    }

    /// Whether a file of any kind has the bytes of `text`.
    pub(crate) fn holds(&self, name: &str, text: &str) -> bool {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()).contains(text)
    }

    /// What the last build made.
    pub(crate) fn program(&self) -> Command {
        Command::new(self.path("a.out"))
    }
}
