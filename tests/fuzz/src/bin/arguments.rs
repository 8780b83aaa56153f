#![no_main]

use attrium::__private::Stores;
use attrium_engine::flags;
use attrium_tests::cc::{Config, Target};

// Each line of the input is an argument, and every response file holds the last line.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let arguments = Vec::from_iter(bytes.split(|&byte| byte == b'\n'));
    let read_file = |_: &str, _| Ok(arguments[arguments.len() - 1].to_vec());
    let line = flags::parse(Config::default().tables(), &arguments, &read_file);
    let words =
        Vec::from_iter(arguments.iter().map(|word| String::from_utf8_lossy(word).into_owned()));
    assert!(Config::complete_args(words).is_sorted());

    let target = line.target.map(|(id, _)| Target::ALL[usize::from(id)]);
    let fresh = target.map_or_else(Config::default, Config::for_target);
    let mut config = fresh.clone();
    if flags::apply(&mut config, &line).is_err() {
        return assert_eq!(config, fresh);
    }
    if config.validate().is_ok() && !bytes.contains(&0) {
        let again =
            Config::from_args(&Config::parse_args(config.to_args().unwrap()).unwrap()).unwrap();
        assert!(again.module.iter().eq(config.module.iter()));
        assert!(again.function.iter().eq(config.function.iter()));
    }
});
