#![no_main]

use attrium::Store;
use attrium_tests::dsp::{Config, Unit, func};
use attrium_tests::gpu;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut store = func::Attrs::default();
    match store.apply(text) {
        Ok(_) => {
            let mut read = func::Attrs::default();
            read.apply(&store.to_string()).unwrap();
            assert_eq!(read, store);
        }
        Err(error) => {
            assert_eq!(store, func::Attrs::default());
            assert!(
                error
                    .faults()
                    .iter()
                    .filter_map(|fault| fault.span())
                    .all(|span| text.get(span).is_some())
            );
        }
    }
    let (name, value) = text.split_once('=').unwrap_or(("Tags", text));
    _ = Config::default().set_text(name, value);
    _ = value.parse::<attrium::Set<Unit>>();
    if let Ok(loaded) = attrium::Loader::<Config>::new().text(text).load() {
        loaded.explain("Units").unwrap();
    }

    let mut config = gpu::Config::default();
    if config.apply(text).is_ok() {
        // An inner store is never stale, so adopting changes nothing.
        let mut adopted = config.kernel.clone();
        adopted.adopt(&config.device).unwrap();
        assert_eq!(adopted, config.kernel);
        gpu::Config::default().apply(&config.to_text().unwrap()).unwrap();
    }
    if let Ok(loaded) = attrium::Loader::<gpu::Config>::new().text(text).load() {
        loaded.explain("Unroll").unwrap();
    }
});
