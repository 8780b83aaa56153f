//! A code generator with shared flags and two back ends, which reads its settings through getters.
//!
//! ```sh
//! cargo run -p attrium --features toml --example codegen -- -Ospeed nehalem
//! cargo run -p attrium --features toml --example codegen -- \
//!     --target=core/attrium/examples/codegen/board2.toml has_c=false
//! ```
//!
//! Each operand goes to the back end's builder, as `name=value` or as a bool or a preset to enable.

mod settings;

use std::ffi::OsStr;

use attrium::Error;
use settings::{Arch, Builder, Config, Flags, RiscvFlags, X86Flags};

/// Each back end compiles one function, which counts the bits of its argument.
fn x86(flags: &Flags, isa: &X86Flags) -> Vec<&'static str> {
    match (isa.use_popcnt(), flags.is_pic()) {
        (true, _) => vec!["popcnt rax, rdi", "ret"],
        (false, true) => vec!["jmp count_bits@plt"],
        (false, false) => vec!["jmp count_bits"],
    }
}

fn riscv(isa: &RiscvFlags) -> Vec<&'static str> {
    if isa.has_zbb() {
        vec!["cpop a0, a0", if isa.has_c() { "c.jr ra" } else { "jalr x0, 0(ra)" }]
    } else {
        vec!["tail count_bits"]
    }
}

fn run(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String, Error> {
    let args = Config::parse_args(arguments)?;
    let config = Config::from_args(&args)?;
    let flags = &config.shared;
    let mut builder = match flags.arch() {
        Arch::X86 => Builder::new(config.x86),
        Arch::Riscv => Builder::new(config.riscv),
    };
    if args.wants_help() {
        let mut help = format!("{}\nOperands for {}:", Config::flags_help(), flags.arch());
        for setting in builder.iter().filter(|setting| !setting.is_read_only()) {
            help += &format!("\n  {:12}{}", setting.name(), setting.doc());
        }
        return Ok(help);
    }
    for operand in args.operands().iter().map(|operand| operand.to_string_lossy()) {
        match operand.split_once('=') {
            Some((name, value)) => builder.set(name, value)?,
            None => builder.enable(&operand)?,
        }
    }
    let code = match flags.arch() {
        Arch::X86 => x86(flags, &builder.finish()),
        Arch::Riscv => riscv(&builder.finish()),
    };
    Ok(format!(".p2align {}\n{}", flags.align_log2(), code.join("\n")))
}

fn main() -> Result<(), Error> {
    run(std::env::args_os().skip(1)).map(|output| println!("{output}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output(line: &str) -> String {
        run(line.split(' ')).unwrap_or_else(|error| error.to_string())
    }

    #[test]
    fn flags_presets_and_targets_decide_the_code() {
        assert_eq!(output("-fpic"), ".p2align 1\njmp count_bits@plt");
        assert_eq!(output("-Ospeed nehalem"), ".p2align 4\npopcnt rax, rdi\nret");
        assert_eq!(output("--target=desktop has_sse42=off"), ".p2align 1\njmp count_bits");
        assert_eq!(output("--target=board"), ".p2align 1\ntail count_bits");
        let from_file = output("--target=examples/codegen/board2.toml");
        assert_eq!(from_file, ".p2align 2\ncpop a0, a0\nc.jr ra");
    }

    #[test]
    fn a_builder_knows_only_its_own_back_end() {
        let help = output("--arch=riscv --help");
        assert!(help.contains("has_zbb") && help.contains("rva22") && !help.contains("nehalem"));
        assert_eq!(output("has_zbb"), "`has_zbb` belongs to scope `riscv`, not to `x86`");
    }

    #[test]
    fn the_glue_is_short_and_names_no_attribute() {
        let glue = include_str!("settings.rs");
        assert!(glue.lines().count() < 40);
        for attr in settings::Attr::ALL {
            assert!(!glue.to_lowercase().contains(attr.name()), "{attr}");
        }
    }
}
