use attrium::View;

#[derive(View)]
#[attrium(config = local::Attrs, exhaustive)] //~ has no field for `Bank`, `type`
struct Short {
    align: u8,
}

#[derive(View)]
#[attrium(config = Config, scope = local, exhaustive)] //~ has no field for `Align`
struct OtherScope {
    #[attrium(key = func::ALIGN)]
    align: u8,
    bank: u8,
    r#type: bool,
}

#[derive(View)]
#[attrium(config = func::Attrs, exhaustive)] //~ `Traps` and more
struct Empty {}

#[derive(View)]
#[attrium(config = local::Attrs, exhaustive)]
struct Misspelt {
    align: u8,
    bnak: u8, //~ cannot find value `BNAK`
    r#type: bool,
}
