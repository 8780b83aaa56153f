//! Values, use lists and the ways to edit a module.

use attrium_compiler::defs::{Config, MLValueKind, Opcode, ValueKind};
use attrium_compiler::ir::{Builder, Module, Owner, Position, ValueId};
use attrium_compiler::{text, validate};

use crate::support::read;

fn control() -> Module {
    text::parse(&read("tests/valid/control.ir"), &Config::default()).unwrap()
}

fn named(module: &Module, name: &str) -> ValueId {
    module.values().find(|&value| module[value].name() == Some(name)).unwrap()
}

#[test]
fn each_value_has_its_kind_owner_and_number() {
    let module = control();
    for (name, kind, owner, number) in [
        ("square", ValueKind::MLFuncArgument, None, 0),
        ("total", ValueKind::ForStmt, Some(Opcode::Loop), 1),
        ("kept", ValueKind::BBArgument, Some(Opcode::Loop), 0),
        ("b", ValueKind::StmtResult, Some(Opcode::If), 1),
        ("more", ValueKind::InstResult, Some(Opcode::Add), 0),
    ] {
        let definition = module[named(&module, name)].definition();
        let opcode = if let Owner::Instruction(it) = definition.owner() {
            Some(module[it].opcode())
        } else {
            None
        };
        assert_eq!(
            (definition.kind(), opcode, definition.number()),
            (kind, owner, number),
            "{name}"
        );
        assert_eq!(definition.isa::<MLValueKind>(), !matches!(name, "kept" | "more"), "{name}");
    }
}

#[test]
fn replacing_all_uses_moves_them_between_the_lists() {
    let mut module = control();
    let (n, square) = (named(&module, "n"), named(&module, "square"));
    assert_eq!((module[n].uses().len(), module[square].uses().len()), (5, 1));
    module.replace_all_uses(n, square.into());
    assert_eq!((module[n].uses().len(), module[square].uses().len()), (0, 6));
    validate(&module).unwrap();
}

#[test]
fn what_is_destroyed_is_not_visited_and_its_id_is_not_used_again() {
    let mut module = control();
    let (picked, b) = (named(&module, "picked"), named(&module, "b"));
    let switch = module[picked].definition().result_of().unwrap();
    let before: Vec<_> = module.instructions().collect();
    module.destroy(switch);
    assert_eq!(module.instructions().count(), before.len() - 7);
    assert!(module[b].uses().is_empty() && module.values().all(|value| value != picked));
    assert!(validate(&module).unwrap_err().to_string().contains("does not dominate"));

    let root = module.root();
    assert!(
        !before
            .contains(&Builder::new(&mut module, Position::End(root)).effect(Opcode::Return, []))
    );
}

#[test]
fn callees_come_first_and_a_destroyed_one_is_a_fault() {
    let source = "
        fn a() {\n call b()\n call c()\n return\n}
        fn b() {\n call c()\n return\n}
        fn c() { return }";
    let mut module = text::parse(source, &Config::default()).unwrap();
    let order = module.dependency_order().unwrap();
    assert_eq!(order.iter().map(|&it| &*module[it].name).collect::<Vec<_>>(), ["c", "b", "a"]);
    module.destroy_function(order[0]);
    assert_eq!(validate(&module).unwrap_err().diagnostics().len(), 2);
}

#[test]
fn names_may_repeat_and_be_cleared() {
    let mut module =
        text::parse("fn f(%a: u32, %b: u32, %c: u32) { return }", &Config::default()).unwrap();
    let (b, c) = (named(&module, "b"), named(&module, "c"));
    module.set_name(b, Some("a"));
    module.set_name(c, None);
    assert!(module.to_string().contains("fn f(%a: u32, %a.1: u32, %0: u32)"));

    assert_eq!(module.span(b).unwrap().range(), 14..16);
    module.set_span(b, None);
    assert_eq!(module.span(b).unwrap().range(), 3..4, "it falls back to the function's");
}

#[test]
fn a_constant_pointer_is_a_fault() {
    let mut module = control();
    let null = module.zero(module.type_of(named(&module, "x")));
    module.replace_all_uses(named(&module, "x"), null.into());
    assert!(validate(&module).unwrap_err().to_string().contains("a constant can't be a `ptr<"));
}
