//! Each misuse in `ui/` is one compile error, on the line that says `//~` and with that text.
//! For a derive's error, the headline and labels name nothing private.

use std::fs;

use serde_json::Value;

use crate::project::{Project, checkout};

fn line(diagnostic: &Value) -> Option<u64> {
    let mut span =
        diagnostic["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
    while span["file_name"] != "member/src/lib.rs" {
        span = span.get("expansion")?.get("span")?;
    }
    span["line_start"].as_u64()
}

/// What generated code names and users don't.
const PRIVATE: &[&str] = &["__", "Binding", "Converted<", "Flattened", "Generated", "HasStore"];

fn headline_and_labels(diagnostic: &Value) -> impl Iterator<Item = &str> {
    let labels = diagnostic["spans"].as_array().into_iter().flatten().map(|span| &span["label"]);
    labels.chain([&diagnostic["message"]]).filter_map(Value::as_str)
}

#[test]
fn each_misuse_is_one_error_at_its_place() {
    let project = Project::new("misuse");
    project.write("dsp.toml", include_str!("../registries/dsp.toml"));
    project.write("gpu.toml", include_str!("../registries/gpu.toml"));
    for case in fs::read_dir(checkout().join("tests/ui")).unwrap() {
        let source = fs::read_to_string(case.unwrap().path()).unwrap();
        let is_of_derive = source.contains("#[derive(");
        let prelude =
            "#![allow(unused)] extern crate tables as attrium; tables::registry!(\"dsp.toml\");";
        project.write("src/lib.rs", &[prelude, &source].concat());
        let mut checked = project.cargo(&["check"]);
        let rendered = checked.rendered();
        checked.diagnostics.sort_by_key(line);

        let marks = (1..).zip(source.lines());
        let marks: Vec<_> =
            marks.filter_map(|(at, text)| Some((at, text.split_once("//~ ")?.1))).collect();
        let lines = checked.diagnostics.iter().map(line);
        assert!(lines.eq(marks.iter().map(|mark| Some(mark.0))), "{marks:#?}\n{rendered}");
        for (diagnostic, (_, text)) in checked.diagnostics.iter().zip(marks) {
            assert!(
                diagnostic["rendered"]
                    .as_str()
                    .unwrap()
                    .replace(&format!("//~ {text}"), "")
                    .contains(text),
                "{text}\n{rendered}"
            );
            let is_own = is_of_derive && diagnostic["level"] == "error";
            for said in headline_and_labels(diagnostic).filter(|_| is_own) {
                assert!(!PRIVATE.iter().any(|name| said.contains(name)), "{said}\n{rendered}");
            }
        }
    }
}
