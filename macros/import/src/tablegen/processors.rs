//! A target for each processor, and a preset for its tuning.

use std::collections::{HashMap, HashSet};

use attrium_engine::wording::Quoted;

use super::dump::{Dump, Processor, Record, ids};
use super::name_or_id;
use crate::Error;
use crate::document::{Document, Fields};
use crate::members::Written;
use crate::naming::Names;
use crate::notes::Notes;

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
    write_no_tuning(document, dump, features);
    for (processor, name, mut notes) in named {
        let edits = |references| {
            edits('+', &ids(references), features).map_err(|unknown| Error::UnknownFeature {
                processor: name.clone(),
                feature: unknown.into(),
            })
        };
        let aliases = aliases.remove(processor.name.as_str()).unwrap_or_default();
        let aliases = targets.aliases(&name, &aliases, &mut notes);
        let tuning = edits(&processor.tune_features)?;
        let preset = (!tuning.is_empty())
            .then(|| write_tuning(document, &mut presets, &name, &aliases, &tuning));
        let fields = Fields::default()
            .string("ident", targets.ident(&name))
            .strings("aliases", &aliases)
            .strings("presets", preset.as_slice())
            .strings("values.Features", &edits(&processor.features)?);
        document.table(&["targets", &name], fields.noting(notes));
    }
    Ok(())
}

/// A plain list would replace what the target's preset has enabled.
fn edits<'i>(sign: char, ids: &[&'i str], features: &Written<'_>) -> Result<Vec<String>, &'i str> {
    Ok(features.names(ids)?.iter().map(|name| format!("{sign}{name}")).collect())
}

/// Writes the preset of one target, and gives its name.
fn write_tuning(
    document: &mut Document,
    presets: &mut Names,
    target: &str,
    aliases: &[String],
    edits: &[String],
) -> String {
    let mut notes = Notes::default();
    let name = presets.name(&format!("tune-{target}"), &mut notes);
    let aliases = Vec::from_iter(aliases.iter().map(|alias| format!("tune-{alias}")));
    let fields = Fields::default()
        .string("ident", presets.ident(&name))
        .strings("aliases", &presets.aliases(&name, &aliases, &mut notes))
        .strings("values.Features", edits);
    document.table(&["presets", &name], fields.noting(notes));
    name
}

/// LLVM's `-mtune` replaces a processor's tuning, where a preset alone would add to it.
fn write_no_tuning(document: &mut Document, dump: &Dump, features: &Written<'_>) {
    let architectural = reached(dump, |processor| ids(&processor.features));
    let tuning = reached(dump, |processor| ids(&processor.tune_features));
    let mut only_tuning = Vec::from_iter(dump.features.iter().map(|feature| feature.id.as_str()));
    only_tuning.retain(|id| tuning.contains(id) && !architectural.contains(id));
    if !tuning.is_empty() {
        let edits = edits('-', &only_tuning, features).expect("a feature that is used has a name");
        let fields = Fields::default()
            .string("doc", Some("Disables each feature that processors have only as tuning."))
            .strings("values.Features", &edits);
        document.table(&["presets", "no-tuning"], fields);
    }
}

/// The features in a `list` of any processor, and all that they imply.
fn reached(dump: &Dump, list: fn(&Processor) -> Vec<&str>) -> HashSet<&str> {
    let implies: HashMap<_, _> =
        dump.features.iter().map(|it| (it.id.as_str(), &it.fields.implies)).collect();
    let mut pending = Vec::from_iter(dump.processors.iter().flat_map(|it| list(&it.fields)));
    let mut reached = HashSet::new();
    while let Some(id) = pending.pop() {
        if reached.insert(id)
            && let Some(implied) = implies.get(id)
        {
            pending.extend(ids(implied));
        }
    }
    reached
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
