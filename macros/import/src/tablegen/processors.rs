//! A target for each processor, and a preset for its tuning.

use std::collections::{HashMap, HashSet};

use attrium_engine::wording::{Quoted, joined};

use super::dump::{Dump, Processor, Record, Reference, ids};
use super::name_or_id;
use crate::Error;
use crate::document::{Document, Fields};
use crate::members::Written;
use crate::naming::Names;
use crate::notes::Notes;

const NO_TUNING: &str = "no-tuning";

pub(super) fn write(
    document: &mut Document,
    dump: &Dump,
    features: &Written<'_>,
) -> Result<(), Error> {
    let mut targets =
        Names::of_variants().expecting(dump.processors.iter().map(|it| &*it.fields.name));
    let mut named = Vec::new();
    for Record { id, fields: processor, .. } in &dump.processors {
        let mut notes = Notes::default();
        let name = targets.name(name_or_id(&processor.name, id, &mut notes), &mut notes);
        named.push((processor, name, notes));
    }

    let (mut aliases, mut presets) = (aliases_by_processor(document, dump), Names::of_attributes());
    let tuning = Tuning::new(dump);
    tuning.write_no_tuning(document, features);
    for (processor, name, mut notes) in named {
        let unknown =
            |id: &str| Error::UnknownFeature { processor: name.clone(), feature: id.into() };
        let edits = |sign, ids: &[&str]| edits(sign, ids, features).map_err(unknown);
        let aliases = aliases.remove(processor.name.as_str()).unwrap_or_default();
        let aliases = targets.aliases(&name, &aliases, &mut notes);
        let mut write_preset = |prefix, content, notes| {
            write_preset(document, &mut presets, prefix, (&name, &aliases), content, notes)
        };

        let tuned = edits('+', &ids(&processor.tune_features))?;
        let preset =
            (!tuned.is_empty()).then(|| write_preset("tune", (None, &tuned), Notes::default()));
        let leftovers = tuning.leftovers(processor);
        let untuned = edits('-', &leftovers)?;
        if !leftovers.is_empty() {
            let names =
                joined(features.names(&leftovers).map_err(unknown)?.into_iter().map(Quoted), ", ");
            let mut notes = Notes::default();
            notes.add(format!(
                "`{NO_TUNING}` leaves {names} on for `{name}`, whose tuning brings what another processor has as a feature: use `{NO_TUNING}-{name}` there"
            ));
            write_preset(NO_TUNING, (Some(NO_TUNING), &untuned), notes);
        }
        let fields = Fields::default()
            .string("ident", targets.ident(&name))
            .strings("aliases", &aliases)
            .strings("presets", preset.as_slice())
            .strings("values.Features", &edits('+', &ids(&processor.features))?);
        document.table(&["targets", &name], fields.noting(notes));
    }
    Ok(())
}

/// A plain list would replace what the target's preset has enabled.
fn edits<'i>(sign: char, ids: &[&'i str], features: &Written<'_>) -> Result<Vec<String>, &'i str> {
    Ok(features.names(ids)?.iter().map(|name| format!("{sign}{name}")).collect())
}

/// Writes a preset that is named after a target and its aliases, and gives its name.
fn write_preset(
    document: &mut Document,
    presets: &mut Names,
    prefix: &str,
    (target, aliases): (&str, &[String]),
    (parent, edits): (Option<&str>, &[String]),
    mut notes: Notes,
) -> String {
    let name = presets.name(&format!("{prefix}-{target}"), &mut notes);
    let aliases = Vec::from_iter(aliases.iter().map(|alias| format!("{prefix}-{alias}")));
    let fields = Fields::default()
        .string("ident", presets.ident(&name))
        .strings("aliases", &presets.aliases(&name, &aliases, &mut notes))
        .string("inherits", parent)
        .strings("values.Features", edits);
    document.table(&["presets", &name], fields.noting(notes));
    name
}

/// Which features are tuning, and which are part of some processor's architecture.
struct Tuning<'d> {
    dump: &'d Dump,
    implies: HashMap<&'d str, &'d [Reference]>,
    architectural: HashSet<&'d str>,
}

impl<'d> Tuning<'d> {
    fn new(dump: &'d Dump) -> Self {
        let implies = dump.features.iter().map(|it| (it.id.as_str(), &it.fields.implies[..]));
        let mut tuning = Self { dump, implies: implies.collect(), architectural: HashSet::new() };
        tuning.architectural =
            tuning.closure(dump.processors.iter().flat_map(|it| &it.fields.features));
        tuning
    }

    /// Some features, and all that they imply.
    fn closure(&self, features: impl IntoIterator<Item = &'d Reference>) -> HashSet<&'d str> {
        let (mut pending, mut reached) = (Vec::from_iter(features), HashSet::new());
        while let Some(Reference { def }) = pending.pop() {
            if reached.insert(def.as_str()) {
                pending.extend(self.implies.get(def.as_str()).copied().unwrap_or_default());
            }
        }
        reached
    }

    /// LLVM's `-mtune` replaces a processor's tuning, where a preset alone would add to it.
    fn write_no_tuning(&self, document: &mut Document, features: &Written<'_>) {
        let tuning =
            self.closure(self.dump.processors.iter().flat_map(|it| &it.fields.tune_features));
        let mut only_tuning = Vec::from_iter(self.dump.features.iter().map(|it| it.id.as_str()));
        only_tuning.retain(|id| tuning.contains(id) && !self.architectural.contains(id));
        if !tuning.is_empty() {
            let edits =
                edits('-', &only_tuning, features).expect("a feature that is used has a name");
            let fields = Fields::default()
                .string("doc", Some("Disables each feature that processors have only as tuning."))
                .strings("values.Features", &edits);
            document.table(&["presets", NO_TUNING], fields);
        }
    }

    /// What only its tuning gives to a processor, but another has as a feature, so that `no-tuning`
    /// must leave it.
    fn leftovers(&self, processor: &'d Processor) -> Vec<&'d str> {
        let own = self.closure(&processor.features);
        let mut leftovers = Vec::from_iter(self.closure(&processor.tune_features));
        leftovers.retain(|id| self.architectural.contains(id) && !own.contains(id));
        leftovers.sort_unstable();
        leftovers
    }
}

/// An alias may stand for another alias.
fn aliases_by_processor<'d>(
    document: &mut Document,
    dump: &'d Dump,
) -> HashMap<&'d str, Vec<&'d str>> {
    let mut direct = HashMap::<_, Vec<_>>::new();
    for Record { fields, .. } in &dump.aliases {
        direct.entry(fields.alias.as_str()).or_default().push(fields.name.as_str());
    }
    let mut by_processor = HashMap::new();
    for Record { fields, .. } in &dump.processors {
        if let Some(aliases) = direct.remove(fields.name.as_str()) {
            by_processor.insert(fields.name.as_str(), aliases);
        }
    }
    for Record { fields, .. } in &dump.processors {
        let Some(aliases) = by_processor.get_mut(fields.name.as_str()) else { continue };
        let mut next = 0;
        while let Some(&alias) = aliases.get(next) {
            aliases.extend(direct.remove(alias).unwrap_or_default());
            next += 1;
        }
    }
    for Record { fields, .. } in &dump.aliases {
        if direct.contains_key(fields.alias.as_str()) {
            let (name, meant) = (Quoted(&fields.name), Quoted(&fields.alias));
            document.note(format!("left out the alias {name}: {meant} is not a processor"));
        }
    }
    by_processor
}
