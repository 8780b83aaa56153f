use crate::folder::Folder;

const REGISTRY: &str = "[attributes]
Stack = { type = 'u8', merge = 'max' }
Model = { type = 'string', merge = 'agree' }
[rules]
small = { check = 'Stack < 5' }";

#[test]
fn the_caller_is_printed_and_not_validated() {
    let printed =
        Folder::with("a.toml", REGISTRY).output("merge a.toml --caller= --callee Stack=9,Model=x");
    assert!(printed.contains("Stack = 9    (set)\n  Model = \"x\"  (set)"), "{printed}");
}

#[test]
fn a_refusal_and_a_fault_in_either_text_exit_1() {
    let folder = Folder::with("a.toml", REGISTRY);
    folder.refuses("merge a.toml --caller Model=x --callee Model=y", 1, "`Model` can't be merged");
    folder.refuses("merge a.toml --caller Stak=1 --callee Stack=x", 1, "--callee: `Stack` must be");
    folder.refuses("merge a.toml --caller= --callee= --target t", 1, "unknown target `t`");
}
