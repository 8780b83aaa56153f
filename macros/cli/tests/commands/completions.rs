//! The scripts of `completions --for`, each in its shell.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::flags::REGISTRY;
use crate::folder::{Folder, edited, finish};

/// What `script` prints after the completions are loaded.
fn run_in(shell: &str, before: &str, script: &str) -> String {
    let choices =
        "[attributes]\nName = { type = 'string', one_of = ['', 'a $(b)'], flags = ['-n={}'] }";
    let folder = Folder::with("a.toml", edited(REGISTRY, "[attributes]", choices));
    let program = "it's/my $(cc)";
    std::fs::create_dir(folder.path("it's")).unwrap();
    folder.write(
        program,
        "#!/bin/sh\nshift\nexec \"$ATTRIUM\" resolve a.toml --complete -- \"$@\"\n",
    );
    std::fs::set_permissions(folder.path(program), PermissionsExt::from_mode(0o755)).unwrap();
    let loaded = finish(folder.command("completions").args([shell, "--for", program]), 0).stdout;
    let mut command = Command::new(shell);
    command.args(["-c", &format!("{before}\n{loaded}\n{script}")]).current_dir(folder.path(""));
    command.env("ATTRIUM", env!("CARGO_BIN_EXE_attrium"));
    let output = command.env("HOME", folder.path("")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs bash"]
fn bash_joins_what_it_split_and_quotes_its_replies() {
    let script = r#"
        set -- $(complete -p); function=$5
        try() {
            COMP_LINE=$1 COMP_POINT=${#1} current=$2; shift 2
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            $function cc "$current"; echo "${COMPREPLY[*]}"
        }
        try 'cc -march=w' w cc -march = w
        try 'cc -march=core -fi' -fi cc -march = core -fi
        try 'cc -march=' '' cc -march =
        try 'cc -n=a' a cc -n = a"#;
    let output = run_in("bash", "", script);
    assert_eq!(output, "wide\n-finline\ncore wide\na\\ \\$\\(b\\)\n");
}

#[test]
#[ignore = "needs zsh"]
fn zsh_adds_each_word_as_it_stands() {
    let before = "compdef() { registered=$1 }; compadd() { print -rl -- ${@[${@[(i)--]}+1,-1]} }";
    let script = "words=(cc -O2 -n=a) CURRENT=3 PREFIX=-n=a; $registered";
    let output = run_in("zsh", before, script);
    assert_eq!(output.trim(), "-n=a $(b)");
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_a_line() {
    let script = r#"complete -C "it\\'s/my\\ \\\$\\(cc\\) -O2 -march=w""#;
    let output = run_in("fish", "", script);
    assert_eq!(output, "-march=wide\n");
}

#[test]
fn other_shells_and_names_like_options_are_refused() {
    Folder::empty().refuses("completions elvish --for cc", 2, "only for bash, fish and zsh");
    Folder::empty().refuses("completions zsh --for a=b", 2, "a program's name");
}
