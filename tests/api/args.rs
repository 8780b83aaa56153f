//! `ConfigArgs`, in a compiler's command line.

use attrium::ConfigArgs;
use attrium_tests::dsp::*;
use clap::Parser;

#[derive(Parser)]
struct Driver {
    #[command(flatten)]
    config: ConfigArgs<Config>,
}

fn parse(line: &[&str]) -> ConfigArgs<Config> {
    Driver::try_parse_from(["dspc"].iter().chain(line)).unwrap().config
}

#[test]
fn set_comes_after_the_target_and_files_wherever_it_is_written() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "Stack = 16\nUnroll = 2").unwrap();
    let path = file.path().to_str().unwrap();
    let args =
        parse(&["--set", "-fpu", "--set", "Stack=32", "--config", path, "--target", "radar"]);
    let config = args.loader().load().unwrap().into_config();
    assert_eq!(config.func.to_string(), "Unroll=2, Stack=32");
    assert_eq!(config.chip.to_string(), "Units={mul, mac, simd, simd-mac}");
    assert_eq!(
        (args.listing(), parse(&["--explain", "Stack"]).explain()),
        (None, &["Stack".into()][..])
    );
}

#[test]
fn listings_leave_out_what_cannot_be_chosen() {
    let targets = parse(&["--list-targets"]).listing().unwrap();
    assert!(targets.contains("For hearing aids.") && !targets.contains("base"), "{targets}");
    let attributes = parse(&["--list-attributes"]).listing().unwrap();
    assert!(attributes.contains("Unroll") && !attributes.contains("Cycles"), "{attributes}");
}

#[test]
fn the_flags_keep_apart_from_a_users_fields_and_can_be_optional() {
    #[derive(Parser)]
    struct Linker {
        #[arg(long = "format")]
        target: Option<String>,
        #[command(flatten)]
        config: Option<ConfigArgs<Config>>,
    }
    assert!(Linker::parse_from(["ld", "--format", "elf"]).config.is_none());
    let Linker { target, config } =
        Linker::parse_from(["ld", "--target", "tiny", "--set", "Traps"]);
    let loaded = config.unwrap().loader().load().unwrap();
    assert_eq!((target, loaded.config().target()), (None, Some(Target::Tiny)));
}

#[test]
fn two_registries_live_beside_a_users_own_target() {
    use attrium::FlagNames;
    use attrium_tests::gpu;

    struct NoTarget;
    impl FlagNames for NoTarget {
        const TARGET: Option<&str> = None;
    }
    struct Gpu;
    impl FlagNames for Gpu {
        const PREFIX: &str = "gpu-";
    }
    #[derive(Parser)]
    struct Driver {
        #[arg(long)]
        target: String,
        #[command(flatten)]
        dsp: ConfigArgs<Config, NoTarget>,
        #[command(flatten)]
        gpu: ConfigArgs<gpu::Config, Gpu>,
    }
    let line =
        "cc --target tiny --set Traps --gpu-target big --gpu-set Opt=1 --gpu-list-attributes";
    let Driver { target, dsp, gpu } = Driver::parse_from(line.split(' '));
    assert!(gpu.listing().unwrap().contains("fast-and-flat") && dsp.listing().is_none());
    let dsp = dsp.loader().target(target).load().unwrap().into_config();
    let gpu = gpu.loader().load().unwrap().into_config();
    assert_eq!((dsp.target(), gpu.target()), (Some(Target::Tiny), Some(gpu::Target::Big)));
    assert_eq!(gpu.kernel.to_string(), "Opt=1");
}
