use crate::folder::Folder;

#[test]
fn the_starter_is_valid_and_is_never_overwritten() {
    let folder = Folder::empty();
    assert!(folder.output("init").contains("attrium check registry.toml"));
    folder.run("check registry.toml --deny-warnings", 0);
    folder.write("registry.toml", "# mine");
    folder.refuses("init", 1, "already exists");
    assert_eq!(folder.read("registry.toml"), "# mine");
}

#[test]
fn the_folder_is_made_and_the_proof_objects_as_the_comment_says() {
    let folder = Folder::empty();
    folder.run("init a/b", 0);
    let starter = folder.read("a/b/registry.toml");
    let lines = starter.lines().filter(|line| !line.contains("{ pass = \"scalarize\""));
    folder.write("broken.toml", lines.collect::<Vec<_>>().join("\n"));
    folder.refuses("check broken.toml", 1, "`vectors`");
    folder.refuses("init broken.toml", 1, "can't be made");
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = Folder::empty().output(&format!("completions {shell}"));
        assert!(script.contains("xmacro") && script.contains("deny-warnings"), "{shell}");
    }
}
