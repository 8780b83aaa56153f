fn misuse(store: &mut func::Attrs, config: &mut Config) {
    _ = store.get(local::BANK); //~ mismatched types
    _ = config.get(op::CYCLES); //~ or of a table's columns
    _ = store.set(func::STACK, "1"); //~ an attribute of type `u32` can't be set to a `&str`
    _ = store.set(func::STACK, 1_u8); //~ can't be set to a `u8`
    _ = store.validate(); //~ takes 1 argument
    _ = store.get(func::PIPELINED); //~ every loop is
}
