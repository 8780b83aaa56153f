//! `attriumc`: compiles WGSL or IR text to SPIR-V, or shows what it would compile.

mod args;
mod attributes;
mod files;
mod flags;
mod help;
mod messages;
mod paths;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::sync::mpsc;

use annotate_snippets::Level;
use attrium_compiler::defs::{Config, Emit, Language, Pass, driver};
use attrium_compiler::ir::Module;
use attrium_compiler::{Error, graph, passes, reflect, text, wgsl};

use self::args::Args;
use self::attributes::History;
use self::files::Source;
use self::messages::{Failure, fail, refuse, say, show};

fn main() -> ExitCode {
    match run(&Vec::from_iter(std::env::args_os().skip(1))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(failure as u8),
    }
}

fn run(arguments: &[OsString]) -> Result<(), Failure> {
    match arguments {
        [] => {
            _ = write!(std::io::stderr(), "{}", help::help());
            return Err(Failure::Usage);
        }
        [first, words @ ..] if first == "--complete" => {
            return files::print(&help::completions(words));
        }
        _ => {}
    }
    let Some(args) = args::parse(arguments)? else { return files::print(&help::help()) };
    if let Some(listing) = help::listing(&args.options) {
        return files::print(&listing);
    }
    let loaded = args.load()?;
    loaded.warnings().iter().for_each(|warning| say(Level::WARNING, warning));
    let mut explanations = Vec::new();
    for name in args.options.get(driver::EXPLAIN) {
        explanations.push((name, loaded.explain(name).map_err(|error| refuse(&error))?));
    }

    let mut history = History::new(&loaded.config().kernel);
    let output = compile(&args, loaded.config(), &mut history);
    for (name, layers) in explanations {
        let explanation = format!("{layers}\n{}", history.of(name));
        if args.is_piped() {
            _ = write!(std::io::stderr(), "{explanation}");
        } else {
            files::print(&explanation)?;
        }
    }
    match output?.zip(args.output()) {
        Some((bytes, path)) => files::write(path, &bytes),
        None => Ok(()),
    }
}

/// What `--emit` asks for, if there is a file to compile.
fn compile(
    args: &Args,
    config: &Config,
    history: &mut History,
) -> Result<Option<Vec<u8>>, Failure> {
    let Some(input) = &args.input else { return Ok(None) };
    let source = Source::read(input)?;
    let failed = |error: Error| {
        show(error.diagnostics(), &source);
        Failure::Refused
    };
    let mut module = match args.language().unwrap_or_else(|| source.apparent_language()) {
        Language::Wgsl => wgsl::parse(&source.text, config),
        Language::Ir => text::parse(&source.text, config),
    }
    .map_err(failed)?;

    if module.functions().next().is_none() && matches!(args.emit(), Emit::Attrs | Emit::Graph) {
        return Err(fail(format_args!("{} has no function to show", source.name)));
    }
    history.record("the source".to_owned(), attributes::of_kernel(&module));
    let (dump_ir, (send, snapshots)) = (args.options.get(driver::DUMP_IR), mpsc::channel());
    module.dump_after_each_pass(move |pass, module| {
        if dump_ir {
            _ = writeln!(std::io::stderr(), "// after {pass}\n{module}");
        }
        _ = send.send((pass, attributes::of_kernel(module)));
    });
    let output = emit(args, &mut module);
    snapshots
        .try_iter()
        .for_each(|(pass, attrs)| history.record(format!("the pass `{pass}`"), attrs));
    show(module.warnings(), &source);
    output.map(Some).map_err(failed)
}

fn emit(args: &Args, module: &mut Module) -> Result<Vec<u8>, Error> {
    let write: fn(&Module) -> String = match args.emit() {
        Emit::Spirv => {
            return Ok(spirv(args, module)?.into_iter().flat_map(u32::to_le_bytes).collect());
        }
        Emit::Reflect => return Ok(reflect::compile(module)?.json.into()),
        Emit::Ir => Module::to_string,
        Emit::Attrs => attributes::visa_lines,
        Emit::Graph => graph::to_dot,
    };
    if args.runs_pipeline() {
        passes::lower(module)?;
    } else {
        passes::run(module, &args.passes)?;
    }
    Ok(write(module).into())
}

fn spirv(args: &Args, module: &mut Module) -> Result<Vec<u32>, Error> {
    if args.runs_pipeline() {
        return passes::compile(module);
    }
    let mut chosen = args.passes.clone();
    // With `--check`, the passes that were named are all that is asked about.
    if chosen.last() != Some(&Pass::EmitSpirv) && !args.options.get(driver::CHECK_ONLY) {
        chosen.push(Pass::EmitSpirv);
    }
    Ok(passes::run(module, &chosen)?.unwrap_or_default())
}
