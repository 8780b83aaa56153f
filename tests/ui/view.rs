use attrium::View;

#[derive(View)]
struct Unconfigured {} //~ needs `#[attrium(config = Config)]`

#[derive(View)]
#[attrium(config = Config)]
struct Unscoped {
    stack: u32, //~ or its struct needs a `scope`
    #[attrium(kye = func::LEAF)] //~ unknown option
    leaf: bool,
    #[attrium(key = func::LEAF, key = func::TRAPS)] //~ `key` is given twice
    twice: bool,
    #[attrium(skip, key = func::LEAF)] //~ a field that is skipped has no `key`
    skipped: bool,
    #[attrium(flatten, with = path)] //~ a field that is flattened has no `with`
    flattened: bool,
    #[attrium(key = chip::UNITS, has = Unit::Mac, with = path)] //~ has no `with`
    member: bool,
    #[attrium(with = "path")] //~ `with` takes a path, with no quotes
    quoted: bool,
}

#[derive(View)]
#[attrium(config = Config, scope = func)]
struct Unnamed(u32); //~ a field with no name needs

#[derive(View)]
enum NoStruct {} //~ a view is a struct

#[derive(View)]
#[attrium(config = Config, exhaustive)] //~ `exhaustive` needs a `scope`
struct Unbounded {}
