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
