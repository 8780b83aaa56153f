//! Views: what `derive(View)` and a scope's plain struct call.
//!
//! Each field is tied to its attribute once, by a constant [`Binding`], so each misuse is one error.
//! An optimised build inlines over those constants, which leaves a load or a store for each field.
//!
//! Writing a view first surveys its fields. If each one that differs is valid, and can change no
//! other attribute, they are put in place and that is all. Otherwise one write may change another
//! field's attribute, through `implies`, a formula or a force. Then a copy is kept to undo the write
//! with, and a last pass checks that each field reads back as it was written.

mod converted;
mod coverage;
mod field;

use alloc::format;
use alloc::vec::Vec;

use attrium_engine::attribute::AttributeRef;
use attrium_engine::store::StoreRef;
use attrium_engine::stores::{self, Stores};
use attrium_engine::validate;
pub use converted::{Converted, argument, bind_with, written};
pub use coverage::{Reads, Shown, require_every_attribute};
#[cfg(feature = "serde")]
pub use field::overwrite;
pub use field::{bind, bind_member, skipped};

use super::edit::Editable;
use super::enums::Enum;
use super::store::{Generated, HasStore};
use crate::{Error, Fault, FaultKind};

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a view, so it can't be flattened",
    label = "give this type `#[derive(View)]`"
)]
pub trait View: Sized {
    /// The `Config` or the store that it shows.
    type Over: Generated;
    /// What each field shows, in order.
    const SHOWN: &'static [Shown];

    fn read(over: &Self::Over) -> Self;

    /// Takes each field that isn't skipped through one pass, in order.
    fn visit(&self, pass: Pass, writing: &mut Writing<'_, Self::Over>);
}

/// What a view of `S` can be read from: `S` itself, and a `Config` that has the store `S`.
#[diagnostic::on_unimplemented(
    message = "this field is not in what the view's `config` holds",
    label = "it is of another scope or registry, or of a table's columns"
)]
pub trait Offers<S>: Stores {
    fn part(&self) -> &S;
    fn part_mut(&mut self) -> &mut S;
}

#[diagnostic::do_not_recommend]
impl<S, H: HasStore<S>> Offers<S> for H {
    #[inline]
    fn part(&self) -> &S {
        self.scope()
    }

    #[inline]
    fn part_mut(&mut self) -> &mut S {
        self.scope_mut()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a registry's `Config` nor a scope's `Attrs`",
    label = "a view shows one of those"
)]
pub trait Viewable {}

#[diagnostic::do_not_recommend]
impl<S: Generated> Viewable for S {}

pub const fn is_viewable<S: Viewable>() -> bool {
    true
}

/// How one field of type `F` is read from the store or `Config` `C`, and written to it.
trait Access<C, F> {
    fn read(&self, over: &C) -> F;

    /// Whether `over` gives the field another value than this.
    fn differs(&self, over: &C, field: &F) -> bool;

    /// Whether the attribute takes this value.
    fn admit(&self, field: &F) -> Result<(), Error>;

    /// Writes a value that was admitted. It may leave a formula failing, which a later field may
    /// mend, and it leaves the other stores of a `Config` out of date.
    fn write(&self, over: &mut C, field: &F);
}

/// What it takes to write a field that differs.
#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// It shows a `formula`, which is never written.
    Never,
    /// It shows a frozen constant, so it is refused. No message names it, which keeps the field's
    /// name out of the program.
    Refuse,
    /// Every value is taken, and nothing else changes.
    Put,
    /// Some values are refused, but nothing else changes.
    Admit,
    /// The write may change another attribute, or read back as another value.
    ReadBack,
}

/// Ties a field of type `F` to one attribute in `C`.
pub struct Binding<C: 'static, F: 'static> {
    pub shown: Shown,
    id: u16,
    effort: Effort,
    access: &'static dyn Access<C, F>,
}

#[derive(Clone, Copy)]
pub enum Pass {
    /// Finds out whether [`Pass::Put`] is enough.
    Survey,
    /// Writes each field that differs, with no checks.
    Put,
    /// Writes each field that differs from the old value, or notes why it can't.
    Write,
    /// Notes each field that doesn't read back.
    Check(Checked),
}

/// Which fields must read back as the view has them.
#[derive(Clone, Copy, PartialEq)]
pub enum Checked {
    All,
    /// Those that differed from the configuration. The rest may follow whatever they follow.
    Written,
}

/// A write of a view to a `C` that is under way.
pub struct Writing<'a, C> {
    /// What it was before the write. The passes that need no copy have none.
    old: Option<&'a C>,
    new: &'a mut C,
    needs_checks: &'a mut bool,
    faults: &'a mut Vec<Fault>,
}

impl<C: Generated, F> Binding<C, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(&self, over: &C) -> F {
        self.access.read(over)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn visit(&self, pass: Pass, writing: &mut Writing<'_, C>, name: &str, field: &F) {
        let access = self.access;
        match (pass, self.effort) {
            (_, Effort::Never) | (Pass::Survey, Effort::Put) | (Pass::Put, Effort::ReadBack) => {}
            (Pass::Put | Pass::Check(_), Effort::Refuse) => {}
            (Pass::Survey, effort) => {
                if access.differs(writing.new, field)
                    && (effort == Effort::ReadBack || access.admit(field).is_err())
                {
                    *writing.needs_checks = true;
                }
            }
            (Pass::Put, _) => {
                if access.differs(writing.new, field) {
                    access.write(writing.new, field);
                }
            }
            (Pass::Write, _) => self.write(writing, field),
            (Pass::Check(checked), _) => self.check(checked, writing, name, field),
        }
    }

    fn has_changed(&self, writing: &Writing<'_, C>, field: &F) -> bool {
        self.access.differs(writing.old.unwrap_or(writing.new), field)
    }

    #[inline(never)]
    fn write(&self, writing: &mut Writing<'_, C>, field: &F) {
        if self.has_changed(writing, field) {
            match self.access.admit(field) {
                Ok(()) => self.access.write(writing.new, field),
                Err(error) => writing.faults.extend(error.into_faults()),
            }
        }
    }

    #[inline(never)]
    fn check(&self, checked: Checked, writing: &mut Writing<'_, C>, name: &str, field: &F) {
        if self.access.differs(writing.new, field)
            && (checked == Checked::All || self.has_changed(writing, field))
        {
            let (attribute, stores) = (C::Attr::TABLES.attribute(self.id), writing.new.views());
            let is_converted = self.shown.is_converted();
            let fault = not_read_back(name, attribute, is_converted, stores.as_ref(), checked);
            writing.faults.push(fault);
        }
    }
}

/// Ties a field that is itself a view to `C`, or to the store in `C` that it shows.
pub struct Flattened<C, F> {
    pub shown: Shown,
    read: fn(&C) -> F,
    visit: fn(&F, Pass, &mut Writing<'_, C>),
}

pub const fn flatten<C: Offers<F::Over>, F: View>() -> Flattened<C, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit<C: Offers<F::Over>, F: View>(view: &F, pass: Pass, writing: &mut Writing<'_, C>) {
        let Writing { old, new, needs_checks, faults } = writing;
        let (old, new) = (old.map(C::part), new.part_mut());
        view.visit(pass, &mut Writing { old, new, needs_checks, faults });
    }
    Flattened { shown: Shown::View(F::SHOWN), read: read::<F::Over, C, F>, visit: visit::<C, F> }
}

impl<C, F> Flattened<C, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(&self, over: &C) -> F {
        (self.read)(over)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn visit(&self, pass: Pass, writing: &mut Writing<'_, C>, _: &str, field: &F) {
        (self.visit)(field, pass, writing);
    }
}

#[inline]
pub fn read<C, H: Offers<C>, V: View<Over = C>>(holder: &H) -> V {
    V::read(holder.part())
}

/// Writes the fields that differ from `holder`, or none.
#[inline]
pub fn write<C, H: Offers<C>, V: View<Over = C>>(
    view: &V,
    holder: &mut H,
    checked: Checked,
) -> Result<(), Error> {
    let needs_checks = &mut const { coverage::has_overlap(V::SHOWN) };
    let writing =
        &mut Writing { old: None, new: holder.part_mut(), needs_checks, faults: &mut Vec::new() };
    view.visit(Pass::Survey, writing);
    if *writing.needs_checks {
        return write_and_check(view, holder, checked);
    }
    view.visit(Pass::Put, writing);
    Ok(())
}

#[inline(never)]
fn write_and_check<H: Offers<V::Over>, V: View>(
    view: &V,
    holder: &mut H,
    checked: Checked,
) -> Result<(), Error> {
    let before = holder.clone();
    let mut write = || {
        let (old, needs_checks) = (Some(before.part()), &mut true);
        let (new, mut faults) = (holder.part_mut(), Vec::new());
        view.visit(Pass::Write, &mut Writing { old, new, needs_checks, faults: &mut faults });
        Error::unless_empty(faults)?;

        stores::adopt_all(holder.views_mut().as_mut());
        Error::unless_empty(validate::failing_formulas(holder.views().as_ref()))?;

        let (new, mut faults) = (holder.part_mut(), Vec::new());
        let writing = &mut Writing { old, new, needs_checks, faults: &mut faults };
        view.visit(Pass::Check(checked), writing);
        Error::unless_empty(faults)
    };
    write().inspect_err(|_| *holder = before)
}

#[diagnostic::do_not_recommend]
impl<V: View, H: Offers<V::Over>> Editable<H> for V {
    #[inline]
    fn lend(holder: &H) -> Self {
        read(holder)
    }

    #[inline]
    fn give_back(self, holder: &mut H) -> Result<(), Error> {
        write(&self, holder, Checked::Written)
    }
}

#[cold]
fn not_read_back(
    field: &str,
    attribute: AttributeRef<'_>,
    is_converted: bool,
    stores: &[StoreRef<'_>],
    checked: Checked,
) -> Fault {
    let (field, name) = (field.trim_start_matches("r#"), attribute.name());
    let cause = match stores.iter().find_map(|it| it.holding_force(attribute.slot(it.scope)?)) {
        Some(force) => format!("force `{}` decides `{name}`", attribute.tables.str(force.name)),
        None if is_converted => {
            format!("its `write` loses something, or another field changes `{name}` too")
        }
        None => format!("another field changes `{name}` too"),
    };
    let advice = match checked {
        Checked::All => "; to change some fields and let the others follow, use `edit`",
        Checked::Written => "",
    };
    let message =
        format!("the field `{field}` would not read back as it is written, since {cause}{advice}");
    attribute.fault(FaultKind::View, message)
}
