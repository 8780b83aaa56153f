//! `attriumc`: compiles WGSL or IR text to SPIR-V, or shows what it would compile.

mod args;
mod attributes;
mod files;

use std::io::Write;
use std::process::ExitCode;
use std::sync::mpsc;

use annotate_snippets::{Group, Level, Renderer};
use attrium_compiler::defs::{Config, Pass};
use attrium_compiler::ir::Module;
use attrium_compiler::{Diagnostic, Error, graph, passes, text, wgsl};

use self::args::{Args, Emit, Language};
use self::attributes::History;

/// Past this many, diagnostics are only counted.
const MAX_SHOWN: usize = 100;

/// The job failed, and why has been printed.
struct Reported;

fn main() -> ExitCode {
    // A panic within naga comes back as a diagnostic, so it needs no report of its own.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|it| it.file().contains("naga-")) {
            report(panic);
        }
    }));
    match run(&Args::parse_checked()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Reported) => ExitCode::FAILURE,
    }
}

fn run(args: &Args) -> Result<(), Reported> {
    if let Some(listing) = args.config.listing() {
        return files::print(format!("{}\n", listing.trim_end()).as_bytes());
    }
    let loaded = args.loader().load().map_err(|error| refuse(&error))?;
    loaded.warnings().iter().for_each(|warning| say(Level::WARNING, warning));
    let explain = |name: &String| {
        loaded.explain(name).map(|layers| (name.clone(), layers)).map_err(|error| refuse(&error))
    };
    let explanations: Vec<_> =
        args.config.explain().iter().map(explain).collect::<Result<_, _>>()?;

    let mut history = History::new(&loaded.config().kernel);
    let output = compile(args, loaded.config(), &mut history);
    for (name, layers) in explanations {
        files::print(format!("{layers}\n{}", history.of(&name)).as_bytes())?;
    }
    match (output?, &args.output) {
        (Some(bytes), Some(path)) => files::write(path, &bytes),
        (Some(bytes), None) if args.emit != Emit::Spirv => files::print(&bytes),
        _ => Ok(()),
    }
}

/// What `--emit` asks for, if there is a file to compile.
fn compile(
    args: &Args,
    config: &Config,
    history: &mut History,
) -> Result<Option<Vec<u8>>, Reported> {
    let Some(input) = &args.input else { return Ok(None) };
    let source = files::read(&input.path)?;
    let show = |diagnostics: &[Diagnostic]| {
        for diagnostic in diagnostics.iter().take(MAX_SHOWN) {
            _ = writeln!(
                anstream::stderr(),
                "{}\n",
                diagnostic.render(&input.path.to_string_lossy(), &source, true)
            );
        }
        if diagnostics.len() > MAX_SHOWN {
            say(Level::NOTE, format_args!("{} more are not shown", diagnostics.len() - MAX_SHOWN));
        }
    };
    let failed = |error: Error| {
        show(error.diagnostics());
        Reported
    };
    let mut module = match input.language {
        Language::Wgsl => wgsl::parse(&source, config),
        Language::Ir => text::parse(&source, config),
    }
    .map_err(failed)?;

    if module.functions().next().is_none() && matches!(args.emit, Emit::Attrs | Emit::Graph) {
        return Err(fail(format_args!("{} has no function to show", input.path.display())));
    }
    history.record("the source".to_owned(), attributes::of_kernel(&module));
    let (dump_ir, (send, snapshots)) = (args.dump_ir, mpsc::channel());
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
    show(module.warnings());
    output.map(Some).map_err(failed)
}

fn emit(args: &Args, module: &mut Module) -> Result<Vec<u8>, Error> {
    let mut chosen = args.passes.clone();
    let words = match (chosen.is_empty() && !args.no_passes, args.emit) {
        (true, Emit::Spirv) => Some(passes::compile(module)?),
        (true, _) => passes::lower(module).map(|()| None)?,
        (false, emit) => {
            if emit == Emit::Spirv && chosen.last() != Some(&Pass::EmitSpirv) {
                chosen.push(Pass::EmitSpirv);
            }
            passes::run(module, &chosen)?
        }
    };
    Ok(match args.emit {
        Emit::Spirv => words.unwrap_or_default().into_iter().flat_map(u32::to_le_bytes).collect(),
        Emit::Ir => module.to_string().into(),
        Emit::Attrs => attributes::visa_lines(module).into(),
        Emit::Graph => graph::to_dot(module).into(),
    })
}

/// Prints a message that has no place in the source.
fn say(level: Level<'_>, message: impl std::fmt::Display) {
    let title = Group::with_title(level.primary_title(message.to_string()));
    _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[title]));
}

fn fail(message: impl std::fmt::Display) -> Reported {
    say(Level::ERROR, message);
    Reported
}

fn refuse(error: &attrium::Error) -> Reported {
    error.faults().iter().for_each(|fault| say(Level::ERROR, fault));
    Reported
}
