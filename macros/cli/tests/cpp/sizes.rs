//! Large registries compile under the compilers' default limits.

use crate::compiler::{CLANG, GCC};
use crate::folder::Folder;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

fn holds(definitions: &str, statements: &str) {
    let folder = Folder::empty();
    folder.generate("big", definitions);
    for compiler in [GCC, CLANG] {
        folder.run_main(compiler, "#include \"big.hpp\"", statements);
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn the_largest_group() {
    let members = lines(4095, |at| format!("m{}.implies = [\"m{at}\"]", at + 1));
    holds(
        &format!("attributes.Set.type = \"G\"\n[properties.G.members]\nm0 = {{}}\n{members}"),
        r#"constexpr auto kAll = attrium::Set<big::G>::all();
        static_assert(kAll.size() == 4096 && attrium::from_name<big::G>("m4095") == big::G::kM4095);
        big::Config config;
        EXPECT(config.apply("+m4095").ok() && config.get(big::attr::kSet) == kAll);
        EXPECT(config.apply("-m64").ok() && config.get(big::attr::kSet).size() == 64);"#,
    );
}

#[test]
#[ignore = "needs GCC and Clang"]
fn the_longest_chains_of_scopes_targets_and_presets() {
    let mut text = String::from("scopes.s0 = {}\nattributes.A = { scope = 's0', type = 'u8' }\n");
    text += "attributes.B = { scope = 's63', type = 'u8', formula = 'A + 1' }\n";
    text += "rules.r.check = 'B > A'\ntargets.t0.values.A = 1\npresets.p0.values.A = 2\n";
    text += &lines(63, |at| format!("scopes.s{}.within = 's{at}'", at + 1));
    text += &lines(4095, |at| format!("targets.t{}.inherits = 't{at}'", at + 1));
    text += &lines(4095, |at| format!("presets.p{}.inherits = 'p{at}'", at + 1));
    holds(
        &text,
        r#"auto config = big::Config::for_target(big::Target::kT4095);
        EXPECT(config.get(big::s63::kB) == 2 && config.apply("p4095").ok());
        EXPECT(config.get(big::s63::kB) == 3 && config.validate().ok());"#,
    );
}

#[test]
#[ignore = "needs GCC and Clang"]
fn the_largest_enum() {
    let members = lines(65_535, |at| format!("m{at}.code = -{at}"));
    holds(
        &format!("attributes.A.type = \"E\"\n[enums.E.members]\n{members}"),
        r#"static_assert(attrium::from_code<big::E>(-65534) == big::E::kM65534);
        big::Config config;
        EXPECT(config.apply("A=m65534").ok() && !config.apply("A=m65535").ok());
        EXPECT(config.get(big::attr::kA) == big::E::kM65534);"#,
    );
}

#[test]
#[ignore = "needs GCC and Clang"]
fn the_longest_expressions() {
    let mut text = String::from("[attributes]\nA.type = 'u8'\nWide.type = 'u64'\n");
    for (name, ty, formula) in [
        ("Sum", "u32", format!("A{}", " + A".repeat(500))),
        ("WideSum", "u64", format!("Wide{}", " + Wide".repeat(500))),
        ("Least", "u8", format!("A{}", ".min(9)".repeat(200))),
        ("Choice", "u8", lines(100, |at| format!("if A == {at} {{ {} }} else", at + 1)) + "{ 0 }"),
    ] {
        text += &format!("{name} = {{ type = '{ty}', formula = {formula:?} }}\n");
    }
    holds(
        &text,
        r#"big::Config config;
        EXPECT(config.apply("A=99, Wide=3").ok() && config.get(big::attr::kSum) == 99 * 501);
        EXPECT(config.get(big::attr::kWideSum) == 1503 && config.get(big::attr::kLeast) == 9);
        EXPECT(config.get(big::attr::kChoice) == 100 && !config.set(big::attr::kWide, ~0ULL).ok());"#,
    );
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_long_chain_of_formulas() {
    let formulas = lines(2000, |at| {
        format!("attributes.F{} = {{ type = 'u16', formula = 'F{at} + 1' }}", at + 1)
    });
    holds(
        &format!("attributes.F0.type = 'u16'\n{formulas}"),
        r#"big::Config config;
        EXPECT(config.set(big::attr::kF0, 7).ok() && config.get(big::attr::kF2000) == 2007);
        EXPECT(!config.set(big::attr::kF0, 64000).ok() && config.get(big::attr::kF1000) == 1007);"#,
    );
}
