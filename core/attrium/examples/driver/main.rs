//! A small compiler's driver: flags, a view and a pipeline.
//!
//! ```sh
//! cargo run -p attrium --features clap --example driver -- --target audio --explain Unroll
//! ```

use attrium::{ConfigArgs, Error, Set, View};
use clap::Parser;

attrium::registry!("examples/driver/registry.toml");

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    config: ConfigArgs<Config>,
}

/// One loop's body.
struct Module {
    code: Vec<&'static str>,
    properties: Set<Property>,
}

impl AsMut<Set<Property>> for Module {
    fn as_mut(&mut self) -> &mut Set<Property> {
        &mut self.properties
    }
}

#[derive(View)]
#[attrium(config = Config, scope = attr)]
struct Options {
    unroll: u8,
    #[attrium(key = attr::FEATURES, has = Feature::Mac)]
    fuses: bool,
}

fn run(pass: Pass, module: &mut Module, options: &Options) -> Result<(), Error> {
    match pass {
        Pass::Unroll => module.code = module.code.repeat(options.unroll.into()),
        Pass::ExpandMul => {
            module.code.iter_mut().filter(|op| **op == "mul").for_each(|op| *op = "call __mul");
        }
        Pass::Emit if options.fuses => {
            println!("{}", module.code.join("\n").replace("mul\nadd", "mac"))
        }
        Pass::Emit => println!("{}", module.code.join("\n")),
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let args = Args::parse().config;
    if let Some(listing) = args.listing() {
        print!("{listing}");
        return Ok(());
    }
    let loaded = args.loader_with_env("DSP_").load()?;
    loaded.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    for name in args.explain() {
        eprintln!("{}", loaded.explain(name)?);
    }

    let options = Options::from(loaded.config());
    let properties = Property::set_of(&[Property::HasLoops, Property::HasMul]);
    let mut module = Module { code: vec!["load", "mul", "add"], properties };
    for step in Pipeline::Compile.steps(loaded.config())? {
        step.run(&mut module, |pass, module| run(pass, module, &options))?;
    }
    Ok(())
}
