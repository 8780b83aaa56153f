#[derive(attrium::Kinded)]
#[attrium(kind = NodeKnid)] //~ cannot find type `NodeKnid`
enum Node {
    Load(u8),
    Store(u16),
    Add(u32),
}
