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
    fpu: u8, //~ mismatched types
    #[attrium(key = chip::UNITS, has = Mode::Wrap)]
    wraps: bool, //~ expected `&Unit`, found `&Mode`
    #[attrium(key = op::CYCLES)]
    cycles: u8, //~ or of a table's columns
}
