//! What a generated store holds.

use attrium_engine::changed::Changed;
use attrium_engine::store::StoreRef;
use attrium_engine::tables::Tables;
use attrium_engine::write::StoreMut;

/// The `N` words of a store of scope number `SCOPE`, and what it owns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Packed<const SCOPE: u8, const N: usize, O> {
    pub words: [u64; N],
    owned: O,
}

/// `Changed` for a scope that has a string or a list. Any other has `()`, and so is `Copy`.
pub trait Owned {
    const NONE: Self;

    fn changed(&self) -> &Changed;
    fn changed_mut(&mut self) -> Option<&mut Changed>;
}

impl Owned for () {
    const NONE: Self = ();

    #[inline]
    fn changed(&self) -> &Changed {
        const { &Changed::NONE }
    }

    #[inline]
    fn changed_mut(&mut self) -> Option<&mut Changed> {
        None
    }
}

impl Owned for Changed {
    const NONE: Self = Self::NONE;

    #[inline]
    fn changed(&self) -> &Changed {
        self
    }

    #[inline]
    fn changed_mut(&mut self) -> Option<&mut Changed> {
        Some(self)
    }
}

impl<const SCOPE: u8, const N: usize, O: Owned> Packed<SCOPE, N, O> {
    pub const ZERO: Self = Self { words: [0; N], owned: O::NONE };

    #[inline]
    pub fn fresh(tables: &Tables, target: Option<u16>) -> Self {
        let mut store = Self::ZERO;
        store.view_mut(tables).reset(target);
        store
    }

    #[inline]
    pub fn view<'a>(&'a self, tables: &'a Tables) -> StoreRef<'a> {
        StoreRef { tables, scope: SCOPE, words: &self.words, changed: self.owned.changed() }
    }

    #[inline]
    pub fn view_mut<'a>(&'a mut self, tables: &'a Tables) -> StoreMut<'a> {
        let (words, changed) = (&mut self.words, self.owned.changed_mut());
        StoreMut { tables, scope: SCOPE, words, changed, has_met_failure: false }
    }
}
