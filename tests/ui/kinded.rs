use attrium::Kinded;

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Extra {
    Load(u8),
    Store(u16),
    Add(u32),
    Sub(u64), //~ `Sub`
}

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Missing { //~ Add` not covered
    Load(u8),
    Store(u16),
}

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Shapes<T> {
    Load { address: u8 }, //~ must hold one unnamed field
    Store(T), //~ a bare type parameter
    Boxed(Box<T>), //~ or a pointer to one
    Add(u8),
    Again(u8), //~ `Add` holds this type too
}

#[derive(Kinded)]
enum Unkinded {} //~ needs `#[attrium(kind = ValueKind)]`

#[derive(Kinded)]
struct NoEnum; //~ `Kinded` is for an enum

#[derive(Kinded)]
#[attrium(kind = NodeKind)]
enum Node {
    Load(u8),
    Store(u16),
    Add(u32),
}

fn misuse(node: &Node) {
    node.isa::<u64>(); //~ `u64` is neither the type in a variant of `Node` nor a subset
    node.dyn_cast::<Memory>(); //~ no variant of `Node` holds a
}
