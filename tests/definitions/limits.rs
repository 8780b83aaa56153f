//! Each limit, from just below and just above, and the longest chains that the limits allow.

use attrium_codegen::Analysis;

use crate::folder::{Folder, load, load_from};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

#[track_caller]
fn is_the_limit(limit: usize, named: &str, load: impl Fn(usize) -> Result<Analysis, String>) {
    load(limit).map(drop).unwrap();
    let error = load(limit + 1).map(drop).expect_err("it is past the limit");
    assert!(error.contains(&format!("limit of {named}")), "{error}");
}

/// A test of the limit on the lines that may follow a heading.
macro_rules! counted {
    ($($test:ident: $limit:literal, $heading:literal, $line:expr;)*) => {$(
        #[test]
        fn $test() {
            is_the_limit($limit, stringify!($limit), |count| load(&format!("{}\n{}", $heading, lines(count, $line))));
        }
    )*};
}

/// Refers to the line above, so that the lines form one chain.
fn link(key: &str, at: usize) -> String {
    let above = at.checked_sub(1).map(|above| format!("{key} = ['n{above}']"));
    format!("n{at} = {{ {} }}", above.unwrap_or_default())
}

counted! {
    attributes: 65535, "[attributes]", |at| format!("n{at}.type = 'bool'");
    enum_members: 65535, "[enums.E.members]", |at| format!("n{at} = ''");
    rules: 65535, "attributes.A = { type = 'bool', default = true }\n[rules]", |at| format!("n{at}.check = 'A'");
    passes: 65535, "[passes]", |at| format!("n{at} = {{}}");
    pipelines: 4096, "[pipelines]", |at| format!("n{at} = {{}}");
    a_chain_of_implies: 4096, "[properties.P.members]", |at| link("implies", at);
    a_chain_of_inherits: 4096, "[targets]", |at| link("inherits", at);
    a_chain_of_within: 64, "[scopes]", |at| link("within", at).replace(['[', ']'], "");
}

#[test]
fn a_chain_of_subsets() {
    is_the_limit(65535, "65535", |types| {
        let subsets = lines(types - 2, |at| link("members", at + 1));
        load(&format!("enums.E.members.a = ''\n[enums.E.subsets]\nn0.members = ['a']\n{subsets}"))
    });
}

#[test]
fn steps() {
    is_the_limit(65535, "65535", |steps| {
        let steps = "{ forbids = ['a'] },".repeat(steps);
        load(&format!("properties.P.members.a = ''\npipelines.p.steps = [{steps}]"))
    });
}

#[test]
fn a_chain_of_includes() {
    is_the_limit(1024, "1024 files", |files| {
        let text =
            |at| if at == files { String::new() } else { format!("include = ['{}']", at + 1) };
        load_from("1", &Folder((1..=files).map(|at| (at.to_string().into(), text(at))).collect()))
    });
}

#[test]
fn bytes_in_all_files() {
    is_the_limit(32 << 20, "32 MiB", |bytes| {
        let first = String::from("include = ['b']");
        let second = "#".repeat(bytes - first.len());
        load_from("a", &Folder([("a".into(), first), ("b".into(), second)].into()))
    });
}

#[test]
fn bytes_in_a_name() {
    is_the_limit(255, "255 bytes", |bytes| load(&format!("passes.{} = {{}}", "a".repeat(bytes))));
}

#[test]
fn generated_tables() {
    // The closure rows of a full group take 4 MiB, and so does each store of 8,192 of its sets.
    is_the_limit(62, "256 MiB", |scopes| {
        let names: Vec<_> = (0..scopes).map(|at| format!("n{at}")).collect();
        load(&format!(
            "[scopes]\n{}[properties.P.members]\n{}[attributes]\n{}",
            lines(scopes, |at| format!("n{at} = {{}}")),
            lines(4096, |at| format!("n{at} = ''")),
            lines(8192, |at| format!("n{at} = {{ type = 'P', scope = {names:?} }}")),
        ))
    });
}

fn rule(check: String) -> Result<Analysis, String> {
    load(&format!("attributes.A = {{ type = 'bool', default = true }}\nrules.r.check = '{check}'"))
}

#[test]
fn tokens_in_an_expression() {
    is_the_limit(1024, "1024 tokens", |tokens| {
        rule(format!("{}A{}", "!".repeat(tokens - 1023), " || A".repeat(511)))
    });
}

#[test]
fn nesting_in_an_expression() {
    is_the_limit(32, "32 deep", |depth| {
        rule(format!("{}A{}", "(".repeat(depth), ")".repeat(depth)))
    });
    is_the_limit(32, "32 deep", |depth| rule(format!("{}A", "!".repeat(depth))));
}

#[test]
fn any_number_of_conditions_may_decide_a_member() {
    let attributes = lines(500, |at| format!("attributes.n{at}.type = 'bool'"));
    let steps = lines(500, |at| format!("{{ pass = 'clean', id = 'n{at}', when = 'n{at}' }},"));
    let pipeline = |last| {
        let start = "properties.P.members.a = ''\npasses.clean.removes = ['a']\npipelines.p.may_have = ['a']";
        load(&format!(
            "{attributes}{start}\npipelines.p.steps = [{steps}{{ forbids = ['a'], when = '{last}' }}]"
        ))
    };
    assert!(pipeline("n7 || n499").is_ok());
    assert!(pipeline("!n7").is_err());
}
