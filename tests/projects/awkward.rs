//! Whatever the checker accepts compiles: a batch of random registries with awkward names.

use std::path::Path;

use attrium_codegen::OneFile;
use attrium_tests::seeded;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::project::Project;

/// Keywords, digits, near collisions, and all that generated code names itself.
const NAMES: &str = "self Self super crate type fn gen try union dyn async macro_rules true _a a_ __rt \
    0 1.2 1-2 3d 3D x86-64 a-b aB AB Ab all All new default clone fmt name doc code index from_name \
    set_of attrs Attrs attr config target fresh view get set core std alloc tables attrium rt \
    str char usize u128 i128 f32 Bool U8 u-8 u-16 u-64 i-64 Str Option Some None Result Ok Err Error \
    String Vec Box Cow Set Key Store Tables Heap Value Scope Has Enum Group Bits Kind Form Row ROW ROWS \
    NAMES TABLES MEMBERS SUBSET Clone Copy Debug Default Eq Hash Ord From Into Iterator Sized T S \
    Output Item Member derive allow inline deprecated f key value member members module body text \
    plain over pass Binding Index Setting View Shown READS";

const TEMPLATE: &str = r#"
    scopes."$0" = { struct = "$23", getters = true }
    scopes."$1" = { within = "$0", struct = "$24", getters = true }
    scopes."$2" = {}
    enums."$3" = { members = { "$8".code = 1, "$9".code = 2 }, subsets."$4".members = ["$9"] }
    enums."$5" = { scope = "$2", members = { "$10" = {}, "$11".values."$12" = ["$0"] } }
    properties."$6".members = { "$13" = {}, "$14" = { implies = ["$13"], deprecated = "no" } }
    targets = { "$15".values."$21" = 1, "$16".inherits = "$15" }
    passes."$17".adds = ["$14"]
    pipelines."$18".steps = ["$17"]
    [attributes]
    "$7" = { scope = ["$0", "$1"], type = "$4", deprecated = "no" }
    "$12" = { scope = "$2", type = "string[]" }
    "$19" = { scope = "$1", type = "$6" }
    "$20" = { scope = "$1", type = "u8[]", default = [1] }
    "$21" = { scope = "$0", type = "i64", min = 0 }
    "$22" = { scope = "$0", type = "bool" }
"#;

fn registry() -> impl Strategy<Value = String> {
    let names = Just(NAMES.split_whitespace().collect::<Vec<_>>()).prop_shuffle();
    let fill = |text: String, (at, name): (usize, &&str)| {
        text.replace(&format!("\"${at}\""), &format!("\"{name}\""))
    };
    names.prop_map(move |names| names[..25].iter().enumerate().fold(TEMPLATE.into(), fill))
}

#[test]
fn each_accepted_registry_compiles_without_a_warning() {
    let mut runner = TestRunner::new(seeded(0));
    let texts = (0..300).map(|_| registry().new_tree(&mut runner).unwrap().current());
    let is_accepted =
        |text: &String| attrium_solve::analyze(Path::new(""), &OneFile(text)).is_valid();
    let accepted: Vec<_> = texts.filter(is_accepted).collect();
    assert!((100..300).contains(&accepted.len()), "{} were accepted", accepted.len());

    let project = Project::new("awkward");
    let modules = accepted.iter().enumerate().map(|(at, text)| {
        project.write(&format!("{at}.toml"), text);
        format!("pub mod r{at} {{ ::tables::registry!(\"{at}.toml\"); }}\n")
    });
    project.write("src/lib.rs", &modules.collect::<String>());
    project.cargo(&["check"]).clean();
}
