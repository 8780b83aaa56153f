//! Frozen attributes.

use crate::compiler::{CLANG, Form, GCC, SANITIZE, in_repository};
use crate::folder::{Folder, finish};

const FREEZE: &str = "release.toml --freeze !Public";

fn frozen(form: Form) -> Folder {
    let definitions = std::fs::read(in_repository("tests/registries/release.toml")).unwrap();
    let folder = Folder::with("release.toml", definitions);
    folder.run(&format!("generate {FREEZE} {}", form.flags("release")), 0);
    folder
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_release_build_reads_refuses_and_hashes_as_rust_does() {
    for (form, compiler, flags) in [(Form::Lone, CLANG, SANITIZE), (Form::Split, GCC, "")] {
        let folder = frozen(form);
        folder.write("main.cpp", "#include <programs/release.cpp>\n");
        folder.compile(compiler, &format!("{flags} main.cpp {}", form.source("release")));
        let fingerprint = finish(&mut folder.program(), 0).stdout;
        let resolve = format!("resolve {FREEZE} --target big --set O2,Debug --format json");
        let resolved = folder.output(&resolve);
        assert!(fingerprint.len() == 32 && resolved.contains(&fingerprint), "{resolved}");
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_constant_takes_the_call_that_it_guards_and_its_name_out_of_the_program() {
    let guarded = r#"
        #include "release.hpp"
        void never_called();
        void pass(const release::Config& config, const release::func::Attrs& store) {
            if (config.get(release::func::kSecretDump) || store.get(release::func::kSecretDump)) never_called();
            if (config.chip.get(release::chip::kSecretBias) > 0) never_called();
            if (store.get(release::func::kSecretPath).empty()) never_called();
            if (store.is_set(release::func::kSecretMode)) never_called();
        }
        int main(int count, char** words) {
            release::Config config;
            pass(config, config.func);
            return config.apply_args(config.parse_args(count, words)).ok() && config.flags_help().empty();
        }"#;
    for (form, compiler) in [(Form::Split, GCC), (Form::Lone, CLANG)] {
        let folder = frozen(form);
        folder.write("main.cpp", guarded);
        folder.compile(compiler, &format!("-O1 main.cpp {}", form.source("release")));
        for hidden in ["never_called", "SecretDump", "SecretAlias", "Secret doc", "Secret-dump"] {
            assert!(!folder.holds("a.out", hidden), "{compiler} keeps {hidden}");
        }
        assert!(folder.holds("a.out", "-unroll="));
    }
}

#[test]
#[ignore = "needs Clang"]
fn a_plain_struct_puts_the_name_of_no_constant_in_the_program() {
    let definitions = r#"
        columns.attributes = "about"
        scopes = { about = {}, options.struct = "Options" }
        attributes.Public = { scope = "about", type = "bool" }
        attributes.Level = { scope = "options", type = "u8", columns.Public = true }
        attributes.Secret = { scope = "options", type = "string" }"#;
    let main = r#"
        #include "release.hpp"
        int main(int count, char**) {
            release::Config config;
            auto options = static_cast<release::Options>(config);
            options.level = static_cast<std::uint8_t>(count);
            if (!options.write_to(config).ok()) return 1;
            options.secret = "changed";
            return options.write_to(config).ok() ? 1 : 0;
        }"#;
    let folder = Folder::with("release.toml", definitions);
    folder.write("main.cpp", main);
    folder.run(&format!("generate {FREEZE} {}", Form::Lone.flags("release")), 0);
    folder.compile(CLANG, "-s main.cpp");
    finish(&mut folder.program(), 0);
    assert!(!folder.holds("a.out", "ecret"));
}
