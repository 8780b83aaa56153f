//! The pages' TOML examples, error messages and links. A block's first line may name its file.

use std::fs;
use std::path::Path;

use attrium_codegen::{Disk, OneFile};
use attrium_solve::analyze;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::PAGES;

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Each TOML block of a page, and the name of its file.
fn toml_blocks(page: &str) -> Vec<(String, String)> {
    let events: Vec<_> = pulldown_cmark::TextMergeStream::new(Parser::new(page)).collect();
    let blocks = events.windows(2).filter_map(|pair| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), Event::Text(text)] => {
            (&**language == "toml").then(|| text.to_string())
        }
        _ => None,
    });
    let named = blocks.enumerate().map(|(at, text)| {
        let name = text.lines().next().and_then(|line| line.strip_prefix("# "));
        (name.filter(|name| name.ends_with(".toml")).map_or(format!("{at}.toml"), Into::into), text)
    });
    named.collect()
}

#[test]
fn every_toml_example_is_valid() {
    // The tutorial's blocks are no registries alone, and have the next test.
    for (page, text) in PAGES.iter().filter(|page| page.0 != "docs/tutorial.md") {
        let (folder, blocks) = (tempfile::tempdir().unwrap(), toml_blocks(text));
        fs::create_dir_all(folder.path().join("defs/targets")).unwrap();
        blocks.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let mut included = Vec::new();
        let mut real = vec![checkout().join("defs/registry.toml")];

        // A file that includes others is checked first, wherever it stands.
        let mut blocks = blocks;
        blocks.sort_by_key(|(_, text)| !text.contains("\ninclude = "));
        for (name, text) in &blocks {
            if name == "Cargo.toml" {
                assert_features_exist(text);
                continue;
            }
            if name == "languages.toml" {
                assert_helix_uses_its_server(text);
                continue;
            }
            // The `registry.toml` here is the tutorial's alone.
            if name != "registry.toml"
                && let Ok(copy) = fs::read_to_string(checkout().join("tests/manual").join(name))
            {
                assert_eq!(copy.replace('\r', ""), *text, "the Rust examples read another {name}");
            }
            let root = match &**name {
                // The page shows its error, and a test of the command replays that.
                "typo.toml" => continue,
                // A Rust example loads it.
                "tuning.toml" | "dg3.toml" => continue,
                _ if included.contains(&name.into()) => continue,
                _ if name.starts_with("defs/") => {
                    real.push(name.into());
                    fs::write(folder.path().join("root"), format!("include = {real:?}")).unwrap();
                    "root"
                }
                _ => name,
            };
            let analysis = analyze(Path::new(root), &Disk(folder.path()));
            let diagnostics = analysis.diagnostics.styled(true).join("\n");
            assert!(diagnostics.is_empty(), "in {page}:\n{diagnostics}");
            included.extend(analysis.diagnostics.paths());
        }
    }
}

#[test]
fn the_tutorials_rust_reads_the_tutorials_toml() {
    let page = PAGES.iter().find(|page| page.0 == "docs/tutorial.md").unwrap().1;
    let added = String::from_iter(toml_blocks(page).into_iter().map(|(_, text)| text));
    assert_eq!(include_str!("tutorial.toml").replace('\r', ""), added);
}

fn assert_features_exist(example: &str) {
    let manifest = fs::read_to_string(checkout().join("core/attrium/Cargo.toml")).unwrap();
    let [example, manifest] = [example, &manifest].map(|text| text.parse::<toml::Table>().unwrap());
    let features = example["dependencies"]["attrium"].get("features");
    for feature in features.into_iter().flat_map(|features| features.as_array().unwrap()) {
        assert!(manifest["features"].get(feature.as_str().unwrap()).is_some(), "{feature:?}");
    }
}

fn assert_helix_uses_its_server(example: &str) {
    let example = example.parse::<toml::Table>().unwrap();
    let declared = example["language-server"].as_table().unwrap().keys().next().unwrap();
    let used = example["language"][0]["language-servers"].as_array().unwrap();
    assert!(used.iter().any(|name| name.as_str() == Some(declared)), "{declared} is not used");
}

#[test]
fn the_errors_shown_are_those_that_the_edits_get() {
    let [scalarize, soften] = ["\"scalarize\", when", "\"soften\", when"];
    let edits: [(_, &[_]); 2] = [
        ("README.md", &[("+atomics", "+atomcs")]),
        ("docs/pipelines.md", &[(scalarize, "<swap>"), (soften, scalarize), ("<swap>", soften)]),
    ];
    for (path, edits) in edits {
        let page = PAGES.iter().find(|page| page.0 == path).unwrap().1.replace('\r', "");
        let (name, text) = toml_blocks(&page).remove(0);
        let text = edits.iter().fold(text, |text, (old, new)| text.replace(old, new));
        let errors = analyze(Path::new(&name), &OneFile(&text)).diagnostics.for_rustc().join("\n");
        assert!(
            page.contains(&format!("```text\nerror: {errors}\n```")),
            "{path} lacks:\n{errors}"
        );
    }
}

/// What a link calls each heading of a page.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    headings.map(|line| {
        let words = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    })
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (page, text) in PAGES {
        for event in Parser::new(text) {
            if let Event::Start(Tag::Link { dest_url, .. }) = event
                && !dest_url.contains("://")
            {
                let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
                let mut path = checkout().join(page);
                if !file.is_empty() {
                    path.set_file_name(file);
                }
                assert!(path.exists(), "{page}: {dest_url}");
                if !anchor.is_empty() {
                    let linked = fs::read_to_string(path).unwrap();
                    assert!(anchors(&linked).any(|it| it == anchor), "{page}: {dest_url}");
                }
            }
        }
    }
}

#[test]
fn every_code_of_a_diagnostic_is_listed() {
    use attrium_codegen::diagnostic::Code;
    for code in Code::ALL {
        let path = if Code::LINTS.contains(&code.name()) {
            "docs/reasoning.md"
        } else {
            "docs/diagnostics.md"
        };
        let page = PAGES.iter().find(|page| page.0 == path).unwrap().1;
        assert!(page.contains(&format!("`{}`", code.name())), "{code:?}");
    }
}
