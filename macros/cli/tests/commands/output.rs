use crate::DSP;
use crate::folder::{Folder, finish, from_windows};

#[test]
fn check_compares_with_the_file_and_writes_nothing() {
    for command in ["cmake", "doc dsp.toml", "export dsp.toml", "generate dsp.toml", "schema"] {
        let (folder, check) = (Folder::with("dsp.toml", DSP), format!("{command} -o out --check"));
        folder.refuses(&format!("{command} --check"), 2, "--output");
        folder.refuses(&check, 1, "`out` can't be read");
        assert_eq!(folder.output(&format!("{command} -o out")), "");
        let text = folder.read("out");
        assert_eq!(text, folder.output(command));
        folder.write("out", from_windows(&text));
        folder.run(&check, 0);
        let stale = text.replacen('\n', "\nstale\n", 1);
        folder.write("out", &stale);
        folder.refuses(&check, 1, "out of date from line 2");
        assert_eq!(folder.read("out"), stale);
    }
}

#[test]
fn a_failure_leaves_the_output_alone() {
    let folder = Folder::with("bad", "[[[");
    folder.write("out", "precious");
    for command in [
        "doc",
        "export",
        "generate",
        "import spirv",
        "import tablegen",
        "import xmacro --macro X=u8",
    ] {
        folder.run(&format!("{command} bad -o out"), 1);
    }
    assert_eq!(folder.read("out"), "precious");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn an_input_or_a_folder_is_never_replaced() {
    let folder = Folder::with("dsp.toml", DSP);
    folder.write("main.toml", "include = ['dsp.toml']");
    folder.refuses("doc main.toml -o ./dsp.toml", 1, "one of the input files");
    folder.refuses("doc main.toml -o .", 1, "`.` can't be written");
    folder.refuses("doc main.toml -o none/out", 1, "`none/out` can't be written");
    assert_eq!(folder.read("dsp.toml"), DSP);
}

#[cfg(unix)]
#[test]
fn a_link_and_its_permissions_outlive_the_replacement() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with("real", "old");
    std::fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link")).unwrap();
    folder.run("schema -o link", 0);
    assert!(folder.path("link").is_symlink() && folder.read("real").contains("$schema"));
    assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let folder = Folder::with("dsp.toml", DSP);
    folder.write("a.def", "X(a)");
    let on_registry = ["check", "resolve", "show", "doc", "export", "generate", "diff dsp.toml"];
    let others =
        ["init", "schema", "completions zsh", "import xmacro a.def --macro X=u8", "--help"];
    for command in
        on_registry.map(|it| format!("{it} dsp.toml")).iter().map(String::as_str).chain(others)
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(finish(folder.command(command).stdout(writer), 0).stderr, "");
    }
}

/// Runs a shell script in the folder, with the command as `$0`.
#[cfg(unix)]
#[track_caller]
fn shell(folder: &Folder, script: &str, status: i32) -> String {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_attrium")]);
    finish(shell.current_dir(folder.path("")).env("NO_COLOR", "1"), status).stderr
}

#[cfg(unix)]
#[test]
fn a_link_to_no_file_stays_and_its_file_is_made() {
    use std::os::unix::fs::symlink;
    let folder = Folder::empty();
    std::fs::create_dir(folder.path("sub")).unwrap();
    // A link's target starts at the link's own folder.
    symlink("sub/inner", folder.path("link")).unwrap();
    symlink("real", folder.path("sub/inner")).unwrap();
    folder.run("schema -o link", 0);
    assert!(folder.path("link").is_symlink() && folder.path("sub/inner").is_symlink());
    assert_eq!(folder.read("sub/real"), folder.output("schema"));

    symlink("cycle", folder.path("cycle")).unwrap();
    folder.refuses("schema -o cycle", 1, "`cycle` can't be written");
    assert!(folder.path("cycle").is_symlink());
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_written_where_the_shell_left_it() {
    let folder = Folder::empty();
    let schema = folder.output("schema");
    for script in [
        "echo a > log; \"$0\" schema -o /dev/stdout >> log; echo z >> log",
        "echo a > log; \"$0\" schema -o /dev/fd/3 3>> log; echo z >> log",
        "{ echo a; \"$0\" schema -o /dev/stdout; echo z; } > log",
        "{ echo a >&2; \"$0\" schema -o /dev/stderr; echo z >&2; } 2> log",
    ] {
        shell(&folder, script, 0);
        assert!(folder.read("log") == format!("a\n{schema}z\n"), "{script}");
    }
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_no_failure_when_it_is_named() {
    let folder = Folder::with("dsp.toml", DSP);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(finish(folder.command("doc dsp.toml -o /dev/stdout").stdout(writer), 0).stderr, "");
}

#[cfg(unix)]
#[test]
fn a_failed_write_names_only_the_output_and_leaves_it_alone() {
    let folder = Folder::with("out", "precious");
    for (arguments, name) in
        [("schema -o out", "out"), ("schema -o none/out", "none/out"), ("init", "registry.toml")]
    {
        let stderr = shell(&folder, &format!("trap '' XFSZ; ulimit -f 0; \"$0\" {arguments}"), 1);
        assert!(stderr.contains(&format!("`{name}`")) && !stderr.contains(".tmp"), "{stderr}");
    }
    assert_eq!(folder.read("out"), "precious");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}
