//! What formulas add to a read, a write and a fresh store.

use std::hint::black_box;

use attrium_codegen::OneFile;
use attrium_codegen::dynamic::DynamicConfig;
use attrium_engine::stores;
use attrium_solve::analyze;

use crate::sets::routine;
use crate::{Table, seeded};

mod registry {
    include!(concat!(env!("OUT_DIR"), "/formulas.rs"));
}

use registry::{Target, attr};

/// Each write changes some results, since the formulas compare their input with 0 to 4.
const VALUES: [&str; 8] = ["0", "5", "2", "4", "1", "3", "0", "5"];

pub fn measure(table: &mut Table) {
    let store = attr::Attrs::for_target(Target::Chip);
    let stores = vec![store; 128];
    table.race(
        "read a formula's result",
        stores.len(),
        &mut [
            ("attrium", &mut routine(&stores, |store| store.get(attr::F7))),
            ("a stored bool", &mut routine(&stores, |store| store.get(attr::FLAG))),
        ],
    );

    let numbers = VALUES.map(|text| text.parse::<u32>().unwrap());
    macro_rules! typed {
        ($key:expr) => {
            &mut |bencher| {
                let mut store = store;
                bencher.iter(|| {
                    black_box(numbers)
                        .iter()
                        .for_each(|&it| black_box(&mut store).set($key, it).unwrap())
                });
            }
        };
    }
    table.race(
        "`set`, read by 5 of 250 formulas",
        VALUES.len(),
        &mut [("attrium", typed!(attr::INPUT7)), ("`set`, read by none", typed!(attr::IDLE))],
    );

    let text = |name: &'static str| {
        let mut store = store;
        move |bencher: &mut criterion::Bencher<'_>| {
            bencher.iter(|| {
                VALUES
                    .iter()
                    .for_each(|it| _ = store.set_text(black_box(name), black_box(it)).unwrap())
            });
        }
    };
    table.race(
        "`set_text`, read by 5 of 250 formulas",
        VALUES.len(),
        &mut [("attrium", &mut text("Input7")), ("`set_text`, read by none", &mut text("Idle"))],
    );
    table.race(
        "`for_target`, with 250 formulas",
        1,
        &mut [
            ("attrium", &mut |bencher| {
                bencher.iter(|| attr::Attrs::for_target(black_box(Target::Chip)))
            }),
            ("`default`", &mut |bencher| bencher.iter(attr::Attrs::default)),
        ],
    );

    write_growth(table, "in a chain", seeded::chain);
    write_growth(table, "side by side", |count| seeded::formulas(count, count));
}

fn write_growth(table: &mut Table, shape: &str, registry: fn(usize) -> String) {
    let tables =
        [4000, 400].map(|count| analyze("a.toml".as_ref(), &OneFile(&registry(count))).tables);
    let [mut large, mut small] = tables.each_ref().map(|tables| {
        let mut config = DynamicConfig::new(tables, tables.targets().next());
        move |bencher: &mut criterion::Bencher<'_>| {
            bencher.iter(|| {
                for value in ["5000", "0"] {
                    stores::set_text(&mut config, "Input0", value).unwrap();
                }
            });
        }
    });
    table.race(
        &format!("a write that reaches 4000 formulas {shape}"),
        2,
        &mut [("attrium", &mut large), ("400 of them", &mut small)],
    );
}
