//! Errors for code that the device can't run. Each gives the flag that would allow the code, which
//! it gets from the registry, so that no spelling is written here.

use std::fmt::Display;

use attrium::{Fault, Store, Value};
use attrium_defs::{Attr, Config, Feature, Target, device, kernel};

use crate::Diagnostic;

impl Diagnostic {
    /// Refuses something that needs a feature which the configured device lacks.
    #[cold]
    pub(crate) fn lacking(config: &Config, feature: Feature, what: impl Display) -> Self {
        let own = config.device.fresh();
        let device = config.target_name().map_or_else(
            || "the default device".to_owned(),
            |target| format!("the target `{target}`"),
        );
        let (needs, setting) =
            (format!("{what} needs the feature `{feature}`"), format!("+{feature}"));
        if own.get(device::FEATURES).contains(feature) {
            return Self::error(format!("{needs}, which is turned off for {device}"))
                .allowed_by(&[setting]);
        }
        let fault = Self::error(format!("{needs}, which {device} lacks")).allowed_by(&[setting]);
        let has_it = |target: &&Target| {
            device::Attrs::for_target(**target).get(device::FEATURES).contains(feature)
        };
        let others = Vec::from_iter(Target::ALL.iter().filter(has_it).map(|target| target.name()));
        if others.is_empty() {
            fault
        } else {
            fault.note(format!("the targets that have it: {}", others.join(", ")))
        }
    }

    /// Reports a fault that [`validate`](kernel::Attrs::validate) found in a kernel's attributes.
    /// If a rule holds one of them to a value of the device, notes give the flags that would mend it:
    /// those that suit the kernel to the device, and one that says that the device can do more.
    #[cold]
    pub fn broken_rule(fault: &Fault, kernel: &kernel::Attrs, device: &device::Attrs) -> Self {
        let mut diagnostic = Self::error(fault);
        let attrs = fault.attributes().filter_map(Attr::from_name);
        let asked = attrs.clone().find_map(|attr| Some((attr, kernel.value(attr)?)));
        let limit = attrs.clone().find_map(|attr| Some((attr, device.value(attr)?)));
        let (Some(_), Some((asking, asked)), Some((limiting, limit))) =
            (fault.rule(), asked, limit)
        else {
            return diagnostic;
        };
        let raised = match limit {
            Value::List(offered) => {
                let flags = offered.iter().filter_map(|it| flag_for(&format!("{asking}={it}")));
                let flags = Vec::from_iter(flags.map(|flag| format!("`{flag}`")));
                if !flags.is_empty() {
                    let flags = flags.join(" or ");
                    diagnostic = diagnostic.note(format!("this device takes {flags}"));
                }
                Value::List([offered, vec![asked]].concat())
            }
            _ => asked,
        };
        let mut device = device.clone();
        let still_breaks =
            |error: attrium::Error| error.faults().iter().any(|it| it.rule() == fault.rule());
        if device.set_value(limiting, &raised).is_err()
            || kernel.validate(&device).is_err_and(still_breaks)
        {
            return diagnostic;
        }
        diagnostic.allowed_by(&[format!("{limiting}={raised}")])
    }

    /// Adds the flags for these settings, such as `MaxSlmKb=32`, unless the registry refuses one.
    #[cold]
    pub(crate) fn allowed_by(self, settings: &[String]) -> Self {
        let flags: Option<Vec<_>> = settings.iter().map(|setting| flag_for(setting)).collect();
        match flags {
            Some(flags) => {
                self.note(format!("`{}` allows it, if the device can do that", flags.join(" ")))
            }
            None => self,
        }
    }
}

fn flag_for(setting: &str) -> Option<String> {
    let mut config = Config::default();
    config.apply(setting).ok()?;
    Some(match config.to_args().as_deref() {
        Ok([flag]) if !flag.contains('[') => flag.clone(),
        // A list needs quotes in a shell, and a default has no flag in a canonical line.
        _ => format!("--set '{setting}'"),
    })
}
