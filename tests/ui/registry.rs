mod absent {
    attrium::registry!("absent.toml"); //~ `absent.toml` can't be read
}

mod unquoted {
    attrium::registry!(dsp.toml); //~ expected the path of a TOML file
}
