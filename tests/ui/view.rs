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
}

#[derive(View)]
#[attrium(config = Config, scope = func)]
struct Unnamed(u32); //~ a field with no name needs

#[derive(View)]
enum NoStruct {} //~ a view is a struct
