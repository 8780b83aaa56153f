//! Each file in `diagnostics/` beside what `attrium check` says of it. `UPDATE_EXPECT=1` rewrites those.

use std::fs;
use std::path::{Path, PathBuf};

use attrium_codegen::{Disk, OneFile, emit};
use attrium_solve::analyze;
use expect_test::expect_file;

use crate::folder::{self, shown};

fn cases() -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("diagnostics")).unwrap();
    files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("toml".as_ref()))
}

#[test]
fn each_case_gets_its_diagnostics() {
    for path in cases() {
        let analysis = analyze(path.file_name().unwrap().as_ref(), &Disk(path.parent().unwrap()));
        assert_eq!(analysis.is_valid(), path.ends_with("warnings.toml"), "{path:?}");
        expect_file![path.with_extension("txt")].assert_eq(&shown(&analysis));
    }
}

/// Other ways in which an editor saves the same text.
fn saved_forms(clean: &str) -> [String; 3] {
    [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.trim_end().into()]
}

#[test]
fn diagnostics_are_the_same_however_a_file_is_saved() {
    let check = |text: &str| shown(&analyze(Path::new("a.toml"), &OneFile(text)));
    for clean in cases().map(|path| fs::read_to_string(path).unwrap()) {
        saved_forms(&clean).iter().for_each(|saved| assert_eq!(check(saved), check(&clean)));
    }
}

#[test]
fn the_code_is_the_same_however_a_file_is_saved() {
    let code =
        |text: &str| emit(&folder::load(text).unwrap(), &"attrium".parse().unwrap()).to_string();
    let clean =
        [include_str!("../registries/dsp.toml"), "[scopes.x]\ndoc = '''Größe,\n字.'''\n"].concat();
    for saved in saved_forms(&clean).iter().chain([&clean.replace(" = {", "\t=\t{")]) {
        assert!(code(saved) == code(&clean));
    }
}

#[test]
fn a_column_counts_characters() {
    let error = folder::load("[attributes]\n\tA = { doc = '字é', type = 'u9' }").err().unwrap();
    assert!(error.contains("registry.toml:2:27"), "{error}");
}

#[test]
fn a_file_that_is_not_utf8_is_called_so() {
    let folder = tempfile::Builder::new().prefix("mes défs ").tempdir().unwrap();
    fs::write(folder.path().join("a.toml"), "include = ['é b.toml']").unwrap();
    fs::write(folder.path().join("é b.toml"), b"# \xe9").unwrap();
    let error = folder::load_from("a.toml", &Disk(folder.path())).err().unwrap();
    assert!(error.contains("`é b.toml` can't be read: it is not UTF-8"), "{error}");
}
