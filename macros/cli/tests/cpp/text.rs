//! Users' text stays text, in comments and in literals.

use crate::compiler::{CLANG, GCC};
use crate::folder::{Folder, finish};

const AWKWARD: [&str; 12] = [
    "a */ b /* c",
    "last \\",
    "last, but for spaces \\ \t",
    "trigraph ??/",
    "??= ???) ?\\?",
    "nul \0 1 \u{1}7 \u{7f}",
    "\u{202e}reversed \u{2066} \u{200f}",
    "é 😀 \u{feff} \u{85} \u{2028} \u{10ffff}",
    "one\rtwo\r\n#error three\x0c\x0b\\\n#error four",
    "\" R\"( )\" \\u0041 \\N{x} \\x",
    "%s %n {} `",
    "last, but for a NUL \\\0",
];

/// Puts each text in every place that takes one, and has both compilers' programs print them back.
fn texts_survive(texts: &[&str]) -> String {
    let (mut toml, mut statements, mut expected) = (String::new(), String::new(), String::new());
    for (at, text) in texts.iter().enumerate() {
        let quoted = serde_json::to_string(text).unwrap().replace('\u{7f}', "\\u007f");
        toml += &format!(
            "scopes.s{at}.doc = {quoted}
            enums.E{at} = {{ doc = {quoted}, members.a = {{ doc = {quoted}, deprecated = {quoted} }} }}
            attributes.A{at} = {{ scope = 's{at}', type = 'string', doc = {quoted}, default = {quoted}, one_of = ['', {quoted}] }}
            attributes.L{at} = {{ scope = 's{at}', type = 'string[]', default = [{quoted}], deprecated = {quoted} }}
            rules.r{at} = {{ check = 'A{at} != \"\"', message = {quoted} }}\n"
        );
        statements += &format!(
            "print(config.get(text::s{at}::kA{at}));
            print(attrium::default_value(*attrium::from_name<text::Attr>(\"L{at}\")).items[0].text);
            print(attrium::one_of(text::Attr::kA{at})[1].text);
            print(attrium::doc(attrium::all<text::E{at}>()[0]));\n"
        );
        expected += &format!("{text}\0").repeat(4);
    }
    let folder = Folder::empty();
    folder.generate("text", &toml);
    let print = "void print(std::string_view text) { std::fwrite(text.data(), 1, text.size() + 1, stdout); }";
    for compiler in [GCC, CLANG] {
        let before = format!("#include \"text.hpp\"\n{print}");
        folder.run_main(compiler, &before, &format!("text::Config config;\n{statements}"));
        assert_eq!(finish(&mut folder.program(), 0).stdout, expected);
    }
    folder.read("text.hpp")
}

#[test]
#[ignore = "needs GCC and Clang"]
fn awkward_text_survives() {
    let header = texts_survive(&AWKWARD);
    assert!(header.contains("/// é 😀") && !header.contains(['\0', '\r', '\u{202e}', '\u{2066}']));
}

#[test]
#[ignore = "needs GCC and Clang"]
fn long_text_survives_in_literals_that_msvc_takes() {
    let texts = ["a".repeat(64_999), "é?".repeat(23_000), "b".repeat(65_536)];
    let header = texts_survive(&texts.each_ref().map(String::as_str));
    for line in header.lines().filter(|line| !line.trim_start().starts_with("//")) {
        assert!(line.split('"').all(|piece| piece.len() <= 16_380));
        assert!(line.split(", ").all(|joined| joined.len() <= 65_535));
    }
}
