//! What attrium's tests share.

pub mod mixed;
pub mod relations;

use proptest::test_runner::{Config, RngSeed};

/// A made-up C compiler, with flags.
pub mod cc {
    attrium::registry!("registries/cc.toml");
}

/// A made-up signal processor.
pub mod dsp {
    attrium::registry!("registries/dsp.toml");
}

/// A made-up graphics processor, with formulas, presets and columns.
pub mod gpu {
    attrium::registry!("registries/gpu.toml");
}

/// Property groups whose sizes lie around the edges of a word, with seeded [`relations`].
pub mod groups {
    include!(concat!(env!("OUT_DIR"), "/groups.rs"));
}

/// The settings of a property test that tries the same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Asserts that a result is an error whose message has each of some texts.
#[macro_export]
macro_rules! assert_refused {
    ($result:expr, $($text:expr),+ $(,)?) => {{
        let message = $result.map(drop).expect_err("it should be refused").to_string();
        $(assert!(message.contains($text), "{:?} is not in: {message}", $text);)+
    }};
}
