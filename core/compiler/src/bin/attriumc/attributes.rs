//! Shows a kernel's attributes, and what changed them while it was compiled.

use attrium::Value;
use attrium_compiler::defs::{Attr, kernel};
use attrium_compiler::ir::Module;

/// The attributes that are set, as `.kernel_attr` lines. The only entry point comes first, and any
/// other function under a heading. That is not `.function`, which in vISA starts a subroutine.
pub(crate) fn visa_lines(module: &Module) -> String {
    let (mut text, is_single) = (String::new(), module.entry_points().count() == 1);
    let others = module.functions().filter(|&function| module[function].stage.is_none());
    for function in module.entry_points().chain(others).map(|function| &module[function]) {
        match function.stage {
            Some(_) if is_single => {}
            Some(_) => text += &format!(".kernel {}\n", quoted(&function.name)),
            None => text += &format!(".global_function {}\n", quoted(&function.name)),
        }
        text.extend(function.attrs.iter_set().filter_map(|(attr, value)| match value {
            // vISA takes a flag that is there as true, whatever its value.
            Value::Bool(is_on) => is_on.then(|| format!(".kernel_attr {attr}\n")),
            Value::String(text) | Value::Member(text) => {
                Some(format!(".kernel_attr {attr}={}\n", quoted(&text)))
            }
            value => Some(format!(".kernel_attr {attr}={value}\n")),
        }));
    }
    text
}

/// A string with C's escapes, which are those of vISA's lexer. Three octal digits can't run on into
/// the text after them, as hexadecimal ones would.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            _ if c.is_control() => {
                quoted.extend(c.to_string().bytes().map(|byte| format!("\\{byte:03o}")))
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// The attributes of the entry point, once there is only one.
pub(crate) fn of_kernel(module: &Module) -> Option<kernel::Attrs> {
    let mut entries = module.entry_points();
    let first = entries.next()?;
    entries.next().is_none().then(|| module[first].attrs.clone())
}

/// The kernel's attributes as the configuration has them, and then after each step.
pub(crate) struct History(Vec<(String, kernel::Attrs)>);

impl History {
    pub(crate) fn new(configured: &kernel::Attrs) -> Self {
        Self(vec![(String::new(), configured.clone())])
    }

    /// Whatever the first record differs in came from the source, even if a pass had to run first
    /// to choose among entry points.
    pub(crate) fn record(&mut self, step: String, attrs: Option<kernel::Attrs>) {
        let step = if self.0.len() == 1 { "the source".to_owned() } else { step };
        self.0.extend(attrs.map(|attrs| (step, attrs)));
    }

    /// A line for each step that changed an attribute.
    pub(crate) fn of(&self, name: &str) -> String {
        let change = |steps: &[(String, kernel::Attrs)]| {
            let ([(_, before), (step, after)], Some(attr)) = (steps, Attr::from_name(name)) else {
                return None;
            };
            let value =
                after.value(attr).filter(|value| before.value(attr).as_ref() != Some(value))?;
            Some(format!("then {step} sets {attr} = {value}\n"))
        };
        self.0.windows(2).filter_map(change).collect()
    }
}
