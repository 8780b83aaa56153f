//! Getters, the fields of a plain struct, and frozen constants, each against a field.

use crate::project::Project;
use crate::sets::routine;
use crate::{Table, seeded};

attrium::registry!("getters.toml", freeze = "!Public");

#[derive(Clone, Default)]
struct Plain {
    is_pic: bool,
    stack_limit: u32,
    dump_level: u32,
}

fn race<S: Clone + Default, T>(
    table: &mut Table,
    work: &str,
    ours: impl Fn(&S) -> T,
    theirs: impl Fn(&Plain) -> T,
) {
    const STORES: usize = 128;

    let (stores, plain) = (vec![S::default(); STORES], vec![Plain::default(); STORES]);
    let (mut ours, mut theirs) = (routine(&stores, ours), routine(&plain, theirs));
    table.race(work, STORES, &mut [("attrium", &mut ours), ("a struct's field", &mut theirs)]);
}

pub fn measure(table: &mut Table) {
    use shared::Attrs;

    race(table, "a getter of a bool", Attrs::is_pic, |it| it.is_pic);
    race(table, "a getter of an integer", Attrs::stack_limit, |it| it.stack_limit);
    race(table, "a getter of a frozen constant", Attrs::dump_level, |it| it.dump_level);
    race(table, "a field of a plain struct", |it: &Shared| it.stack_limit, |it| it.stack_limit);
    after_an_edit(table);
}

fn after_an_edit(table: &mut Table) {
    let work = "`cargo check` after an edit, 1000 attributes with getters";
    if table.wants(work) {
        // Without a prefix, one getter would be the store's own `merge`.
        let attributes = seeded::attributes(999).replace("[attributes.", "[attributes.Use");
        let [with, without] = [true, false].map(|getters| {
            Project::of_attrium().check_after_edits("registry.toml", |round| {
                let edited = format!("attributes.Edit{round}.type = 'bool'");
                format!("scopes.attr.getters = {getters}\n{edited}\n{attributes}")
            })
        });
        table.compare(work, with.seconds, "the same without getters", without.seconds);
    }
}
