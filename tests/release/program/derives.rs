//! `View` and `Kinded`.

use attrium as renamed;
use attrium::{Error, FaultKind, Kinded, Set, View};

use crate::dsp::{Attr, Config, MemoryOp, Op, Rounding, SlowOp, Target, Unit, chip, func};
use crate::support::kinds;

#[derive(View)]
#[attrium(config = Config, scope = func)]
struct Options {
    small: u8,
    width: Option<u16>,
    section: String,
    tags: Vec<String>,
    round: Rounding,
    #[attrium(key = chip::UNITS, has = Unit::Fpu)]
    floats: bool,
    #[attrium(key = chip::LANES)]
    widths: Vec<u16>,
    #[attrium(skip)]
    visited: usize,
}

#[derive(renamed::View)]
#[attrium(crate = renamed, config = Config)]
struct Hardware {
    #[attrium(key = chip::UNITS)]
    units: Set<Unit>,
}

#[test]
fn a_view_reads_and_writes_back_what_differs() -> Result<(), Error> {
    let mut config = Config::for_target(Target::Radar);
    config.set(func::WIDTH, 2)?;
    let mut options = Options::from(&config);
    assert_eq!((options.small, options.width, options.visited), (9, Some(2), 0));
    assert_eq!((options.round, options.floats), (Rounding::Nearest, true));
    assert_eq!((options.tags.len(), options.widths.len()), (2, 3));

    options.width = None;
    options.floats = false;
    options.section.push('2');
    options.write_to(&mut config)?;
    assert_eq!(config.func.to_string(), r#"Section=".text2""#);
    assert_eq!(Hardware::from(&config).units.to_string(), "{mul, mac, simd, simd-mac}");

    let before = config.clone();
    options.small = 0;
    options.floats = true;
    assert_eq!(kinds(options.write_to(&mut config)), [FaultKind::Value]);
    assert_eq!(config, before);

    const READS: &[Attr] = Options::READS;
    let names: Vec<_> = READS.iter().map(|attr| attr.name()).collect();
    assert_eq!(names, ["Small", "Width", "Section", "Tags", "Round", "Units", "Lanes"]);
    Ok(())
}

struct Add;
struct Load(u32);
struct Store;
struct Fma;

#[derive(Kinded)]
#[attrium(kind = Op)]
enum Instruction {
    Add(Add),
    Load(Load),
    Store(Store),
    Fma(Fma),
}

#[derive(renamed::Kinded)]
#[attrium(crate = renamed, kind = MemoryOp)]
enum Access {
    Load(Load),
    Store(Store),
}

#[test]
fn kinds_give_casts() {
    let mut load = Instruction::Load(Load(3));
    assert!(load.isa::<Load>() && load.isa::<MemoryOp>() && load.isa::<SlowOp>());
    assert!(load.dyn_cast::<Store>().is_none());
    load.dyn_cast_mut::<Load>().unwrap().0 += 1;
    assert_eq!(load.cast::<Load>().0, 4);

    let all = [Instruction::Add(Add), load, Instruction::Store(Store), Instruction::Fma(Fma)];
    assert!(!all[0].isa::<SlowOp>());
    assert_eq!(all.map(|instruction| instruction.kind()), Op::ALL);
    assert_eq!(Access::Load(Load(0)).kind(), MemoryOp::Load);
    assert!(Access::Store(Store).isa::<SlowOp>());
}
