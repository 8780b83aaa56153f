use std::process::Command;

use crate::DSP;
use crate::folder::{Folder, edited, finish};

#[test]
fn rustfmt_leaves_the_output_alone_in_any_style() {
    let folder = Folder::with("dsp.toml", DSP);
    folder.run("generate dsp.toml -o dsp.rs", 0);
    for style in ["max_width=100", "max_width=70,hard_tabs=true"] {
        let mut rustfmt = Command::new("rustfmt");
        finish(rustfmt.args(["--check", "--config", style]).arg(folder.path("dsp.rs")), 0);
    }
}

#[test]
fn each_line_of_a_doc_is_a_comment_and_no_doctest() {
    let doc = r#""One */\n\n```\npanic!()\n```""#;
    let folder = Folder::with("dsp.toml", edited(DSP, "\"A multiplier.\"", doc));
    let code = folder.output("generate dsp.toml");
    let lines: Vec<_> = code.lines().map(str::trim).collect();
    let wanted = [r"/// One \*/", "///", r"/// \`\`\`", "/// panic!()", r"/// \`\`\`", "Mul,"];
    assert!(lines.windows(wanted.len()).any(|window| window == wanted), "{code}");
}

#[test]
fn the_crate_can_have_another_path() {
    let folder = Folder::with("dsp.toml", DSP);
    assert!(folder.output("generate dsp.toml").contains("use ::attrium::__private"));
    assert!(
        folder.output("generate dsp.toml --crate crate::a").contains("use crate::a::__private")
    );
    for path in ["my-crate", "a<T>", "super::a", "fn", "'"] {
        folder.refuses(&format!("generate dsp.toml --crate {path}"), 2, path);
    }
}

#[test]
fn an_output_that_is_named_like_a_header_gets_cpp() {
    let folder = Folder::with("dsp.toml", DSP);
    folder.run("generate dsp.toml -o dsp.hpp", 0);
    assert_eq!(folder.read("dsp.hpp"), folder.output("generate dsp.toml --lang c++"));
}
