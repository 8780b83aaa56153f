//! From a name to its id.

use std::hint::black_box;

use criterion::Bencher;

/// Too many for the branch predictor to learn.
pub const PROBES: usize = 1 << 16;

/// Shuffled names, in one buffer as a lexer has them. A miss has one byte changed.
pub fn probes(names: &[&str], is_hit: bool) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let probes = std::iter::repeat_with(|| {
        let mut name = rng.choice(names).unwrap().to_string();
        if !is_hit {
            let at = rng.usize(..name.len());
            name.replace_range(at..=at, "?");
        }
        name + " "
    });
    probes.take(PROBES).collect()
}

pub fn routine<T>(
    probes: &[&str],
    is_hit: bool,
    find: impl Fn(&str) -> Option<T>,
) -> impl FnMut(&mut Bencher<'_>) {
    assert!(probes.iter().all(|probe| find(probe).is_some() == is_hit));
    move |bencher| bencher.iter(|| probes.iter().for_each(|probe| _ = black_box(find(probe))))
}

macro_rules! lookup {
    ($table:ident, $subject:ident, $enum:ident, [$($variant:ident $name:literal)*]) => {{
        use $crate::lookup::{PROBES, probes, routine};

        #[derive(Clone, Copy, strum::EnumString)]
        enum Peer {
            $(#[strum(serialize = $name)] $variant,)*
        }
        static PHF: phf::Map<&str, Peer> = phf::phf_map!($($name => Peer::$variant,)*);
        let hashify = |name: &str| hashify::map!(name.as_bytes(), Peer, $($name => Peer::$variant,)*).copied();
        let map = rustc_hash::FxHashMap::from_iter(PHF.entries().map(|(&name, &id)| (name, id)));

        let names = [$($name),*];
        for (is_hit, what) in [(true, "hits"), (false, "misses")] {
            let text = probes(&names, is_hit);
            let probes = &text.split_whitespace().collect::<Vec<_>>();
            $table.race(&format!("name to id, {what}, {} names (`{}`)", names.len(), $subject), PROBES, &mut [
                ("attrium", &mut routine(probes, is_hit, $enum::from_name)),
                ("FxHashMap", &mut routine(probes, is_hit, |name| map.get(name).copied())),
                ("hashify", &mut routine(probes, is_hit, hashify)),
                ("phf", &mut routine(probes, is_hit, |name| PHF.get(name).copied())),
                ("strum", &mut routine(probes, is_hit, |name| name.parse::<Peer>().ok())),
            ]);
        }
    }};
}
