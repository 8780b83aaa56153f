use attrium::Kinded;

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Extra {
    Load(u8),
    Store(u16),
    Add(u32),
    Sub, //~ `Sub`
}

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Missing { //~ Add` not covered
    Load(u8),
    Store { value: u16 },
}

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Shapes<T> {
    Store(T), //~ a bare type parameter
    Boxed(Box<T>), //~ or a pointer to one
    Twice(#[attrium(kind)] NodeKind, #[attrium(kind)] Memory), //~ an earlier field gives the kind
    Valued(#[attrium(kind = NodeKind)] NodeKind), //~ `kind` takes no value here
    #[attrium(kind)] //~ no option belongs here
    Add,
}

#[derive(Kinded)]
enum Unkinded {} //~ needs `#[attrium(kind = ValueKind)]`

#[derive(Kinded)]
struct Unmarked(NodeKind); //~ needs a field that is marked `#[attrium(kind)]`

#[derive(Kinded)]
union Neither { //~ `Kinded` is for an enum or a struct
    kind: NodeKind,
}

#[derive(Kinded)]
#[attrium(kind = u8)] //~ `u8` is not one of a registry's enums
enum Numbered {
    Load(u8),
    Store(u16),
}

#[derive(Kinded)]
struct Inferred(#[attrium(kind)] String); //~ String` is not one of a registry's enums

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Mismarked {
    Any(#[attrium(kind)] Rounding), //~ this field gives the kind, but
}

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Node {
    Load(u8),
    Store(u16),
    Add(u32),
}

type Register = u8;

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Aliased {
    Load(u8),
    Store(Register), //~ conflicting implementations of trait `ClassOf<Aliased>` for type `u8`
    Add,
}

fn misuse(node: &Node) {
    node.isa::<u64>(); //~ `u64` is neither the type in a variant of `Node` nor a subset
    node.dyn_cast::<Memory>(); //~ no variant of `Node` holds a
}
