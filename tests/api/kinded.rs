//! `derive(Kinded)`.

use attrium::Kinded;
use attrium_tests::dsp::{Memory, NodeKind};

#[derive(Debug, PartialEq)]
struct Load<'a, T>(&'a T);

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Node<'a, T: Copy> {
    Add((u8, u8)),
    Load(Load<'a, T>),
    #[cfg(any())]
    Missing(u8),
    r#Store(String),
}

#[test]
fn isa_takes_a_variants_type_or_a_subset() {
    let nodes = [Node::Load(Load(&1)), Node::Store("x".into()), Node::Add((1, 2))];
    assert_eq!(nodes.each_ref().map(Node::kind), NodeKind::ALL);
    assert_eq!(nodes.each_ref().map(Node::isa::<String>), [false, true, false]);
    assert_eq!(nodes.each_ref().map(Node::isa::<Memory>), [true, true, false]);
}

#[test]
fn casts_give_references() {
    let mut node = Node::<u8>::Add((1, 2));
    node.dyn_cast_mut::<(u8, u8)>().unwrap().0 = 7;
    assert_eq!(node.cast::<(u8, u8)>(), &(7, 2));
    assert_eq!(node.dyn_cast::<Load<'_, u8>>(), None);
}

#[test]
#[should_panic = "a value of kind `Add` was cast to"]
fn a_wrong_cast_panics() {
    _ = Node::<u8>::Add((1, 2)).cast::<String>();
}

#[test]
fn a_variant_may_hold_the_enum_itself() {
    #[derive(Kinded)]
    #[attrium(kind = NodeKind)]
    enum Tree {
        Load(u8),
        Store(Box<Self>),
        Add(Box<[Self; 2]>),
    }
    let sum = Tree::Add(Box::new([Tree::Load(1), Tree::Store(Box::new(Tree::Load(2)))]));
    assert_eq!(sum.cast::<Box<[Tree; 2]>>()[1].cast::<Box<Tree>>().cast::<u8>(), &2);
}

#[test]
fn variants_may_have_any_shape_and_share_a_type() {
    #[derive(Kinded)]
    #[attrium(kind = NodeKind)]
    enum Shapes {
        Load,
        Store { _address: u8, _value: u8 },
        Add((), ()),
    }
    let shapes = [Shapes::Load, Shapes::Store { _address: 0, _value: 1 }, Shapes::Add((), ())];
    assert_eq!(shapes.each_ref().map(Shapes::kind), NodeKind::ALL);
    assert_eq!(shapes.each_ref().map(Shapes::isa::<Memory>), [true, true, false]);

    #[derive(Kinded)]
    #[attrium(kind = NodeKind)]
    enum Shared {
        Load(u8),
        Store(u8),
        Add(u16),
    }
    let shared = [Shared::Load(1), Shared::Store(2), Shared::Add(3)];
    assert_eq!(shared.each_ref().map(Shared::dyn_cast::<u8>), [Some(&1), Some(&2), None]);
    assert_eq!(shared.each_ref().map(Shared::isa::<u8>), [true, true, false]);
}

#[test]
fn a_marked_field_gives_the_kind_of_a_variant_or_a_struct() {
    #[derive(Kinded)]
    #[attrium(kind = NodeKind)]
    enum Format {
        Any(#[attrium(kind)] NodeKind),
        Access {
            _offset: i32,
            #[attrium(kind)]
            opcode: Memory,
        },
        Add(u8),
    }
    let access = Format::Access { _offset: 4, opcode: Memory::Store };
    let formats = [Format::Any(NodeKind::Load), access, Format::Add(7)];
    assert_eq!(formats.each_ref().map(Format::kind), NodeKind::ALL);
    assert_eq!(formats.each_ref().map(Format::isa::<Memory>), [true, true, false]);
    assert_eq!(formats[2].cast::<u8>(), &7);

    #[derive(Kinded)]
    struct Instruction {
        #[attrium(kind)]
        kind: NodeKind,
    }
    let load = Instruction { kind: NodeKind::Load };
    assert!(load.kind() == NodeKind::Load && load.isa::<Memory>());
}
