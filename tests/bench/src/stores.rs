//! Reading, writing and cloning stores.

use std::hint::black_box;

use attrium::Value;
use cranelift_codegen::settings::{self, Configurable, SettingKind};

use crate::Table;
use crate::sets::routine;
use crate::subjects::visa::kernel;

mod mirror {
    attrium::registry!("settings.toml");
}

pub fn read(table: &mut Table) {
    const STORES: usize = 128;

    /// As large as the store, so that both fill the same cache lines.
    #[derive(Clone)]
    struct Plain {
        simd_size: i32,
        _rest: [u8; size_of::<kernel::Attrs>() - 4],
    }
    let ours = vec![kernel::Attrs::default(); STORES];
    let theirs = vec![Plain { simd_size: 0, _rest: [0; _] }; STORES];
    table.race(
        "typed read of an integer",
        STORES,
        &mut [
            ("attrium", &mut routine(&ours, |store| store.get(kernel::SIMD_SIZE))),
            ("a struct's field", &mut routine(&theirs, |store| store.simd_size)),
        ],
    );
}

/// Reads one `u32` of one store again and again, through a reference that rustc can't see through.
pub fn read_in_a_loop<S>(
    table: &mut Table,
    subject: &str,
    bit: u32,
    store: S,
    read: impl Fn(&S) -> u32,
) {
    const READS: usize = 1024;

    struct Plain {
        _before: [u32; 101],
        field: u32,
    }
    let plain = Plain { _before: [0; _], field: 0 };
    table.race(
        &format!("typed read of a `u32` at bit {bit} of its word, in a loop (`{subject}`)"),
        READS,
        &mut [
            ("attrium", &mut routine(&[&store; READS], |store| read(store))),
            ("a struct's field", &mut routine(&[&plain; READS], |plain| plain.field)),
        ],
    );
}

pub fn set_text(table: &mut Table) {
    let (mut ours, mut theirs) = (mirror::attr::Attrs::default(), settings::builder());
    let values: Vec<_> = settings::Flags::new(theirs.clone()).iter().collect();
    let mut rng = fastrand::Rng::with_seed(3);
    let items = std::iter::repeat_with(|| {
        let setting = rng.choice(&values).unwrap();
        let value = match setting.kind() {
            SettingKind::Bool => rng.bool().to_string(),
            SettingKind::Num => rng.u8(..20).to_string(),
            _ => rng
                .choice(theirs.iter().find(|one| one.name == setting.name).unwrap().values.unwrap())
                .unwrap()
                .to_string(),
        };
        (setting.name, value)
    });
    let items: Vec<_> = items.take(crate::lookup::PROBES).collect();
    table.race(
        "`set_text`",
        items.len(),
        &mut [
            ("attrium", &mut |bencher| {
                bencher.iter(|| {
                    items.iter().for_each(|(name, value)| {
                        _ = black_box(&mut ours).set_text(name, value).unwrap()
                    })
                });
            }),
            ("Cranelift's `Builder::set`", &mut |bencher| {
                bencher.iter(|| {
                    items
                        .iter()
                        .for_each(|(name, value)| black_box(&mut theirs).set(name, value).unwrap())
                });
            }),
        ],
    );
}

pub fn clone<S: Clone>(table: &mut Table, subject: &str, store: S, values: fn(&S) -> Vec<Value>) {
    #[derive(Clone)]
    #[expect(dead_code, reason = "it is only cloned")]
    enum Flag {
        Bool(bool),
        Int(i64),
        String(String),
    }
    let flags = Vec::from_iter(values(&store).into_iter().map(|value| match value {
        Value::Bool(value) => Flag::Bool(value),
        Value::Int(value) => Flag::Int(value as i64),
        Value::String(text) => Flag::String(text),
        other => Flag::String(other.to_string()),
    }));
    table.race(
        &format!("clone a store of {} flags (`{subject}`)", flags.len()),
        1,
        &mut [
            ("attrium", &mut |bencher| bencher.iter(|| _ = black_box(&black_box(&store).clone()))),
            ("a `Vec` of value enums", &mut |bencher| {
                bencher.iter(|| _ = black_box(&black_box(&flags).clone()))
            }),
        ],
    );
}
