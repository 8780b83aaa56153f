use attrium::View;

#[derive(View)]
#[attrium(config = Config, scope = func)]
struct Misspelt {
    stak: u32, //~ cannot find value `STAK`
}

#[derive(View)]
#[attrium(config = Config, scope = func)]
struct Old {
    pipelined: bool, //~ every loop is
    #[allow(deprecated)]
    #[attrium(key = func::PIPELINED)]
    known: bool,
}

#[derive(View)]
#[attrium(config = Config, scope = func)]
struct Mistyped {
    stack: u64, //~ the attribute's type is `u32`, but this field's is `u64`
    #[attrium(key = chip::UNITS, has = Unit::Fpu)]
    fpu: u8, //~ a field with `has` is a `bool`
    #[attrium(key = chip::UNITS, has = Mode::Wrap)] //~ expected `Unit`, found `Mode`
    wraps: bool,
    #[attrium(key = op::CYCLES)]
    cycles: u8, //~ or of a table's columns
}

#[derive(View)]
#[attrium(config = Config, scope = func)]
struct Whole {
    stack: u32,
}

struct Plain;

#[derive(View)]
#[attrium(config = func::Attrs)]
struct Lone {
    #[attrium(key = chip::BANKS)]
    banks: u8, //~ is not in what the view's `config` holds
    #[attrium(flatten)]
    whole: Whole, //~ is not in what the view's `config` holds
    #[attrium(flatten)]
    plain: Plain, //~ `Plain` is not a view
    #[attrium(skip)]
    scratch: Plain, //~ `Plain` has none
    #[attrium(has = Mode::Wrap)]
    leaf: bool, //~ but the attribute's type is `bool`
}

#[derive(View)]
#[attrium(config = String, scope = func)] //~ String` is neither a registry's `Config` nor
struct NoStore {
    stack: u32,
    leaf: bool,
}
