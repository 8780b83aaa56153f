//! The rows of a table with merge policies.

use attrium::Store;
use peers::Merging;

use crate::Subject;
use crate::race::{on_copies, repeated};
use crate::subject::assert_same;

/// How many pairs a row goes through.
const PAIRS: usize = 256;

/// Callers and callees, in both forms.
type Pairs<C, P> = (Vec<(C, C)>, Vec<(P, P)>);

impl<C: Store, P: Merging> Subject<'_, C, P> {
    pub fn merge(&mut self) {
        let [accepted, refused] = self.pairs(|(mut caller, callee), (mut peer, other)| {
            let is_accepted = caller.merge(&callee).is_ok();
            assert_eq!(is_accepted, peer.merge(&other).is_ok());
            assert_same(&caller, &peer);
            is_accepted
        });
        for (work, (ours, theirs)) in [("`merge`", accepted), ("`merge`, refused", refused)] {
            self.race(
                work,
                on_copies(&ours, |(caller, callee)| caller.merge(callee).is_ok()),
                on_copies(&theirs, |(caller, callee)| caller.merge(callee).is_ok()),
            );
        }
        let [accepted, refused] = self.pairs(|(host, request), (peer, other)| {
            assert_eq!(host.covers(&request).is_ok(), peer.covers(&other).is_ok());
            peer.covers(&other).is_ok()
        });
        for (work, (ours, theirs)) in [("`covers`", accepted), ("`covers`, refused", refused)] {
            self.race(
                work,
                repeated(&ours, |(host, request)| host.covers(request).is_ok()),
                repeated(&theirs, |(host, request)| host.covers(request).is_ok()),
            );
        }
    }

    /// Pairs that are accepted, and pairs that are refused. The two sides of a pair start alike, as
    /// two functions of a program do, and then each takes three items.
    fn pairs(&mut self, is_accepted: impl Fn((C, C), (P, P)) -> bool) -> [Pairs<C, P>; 2] {
        let mut found: [Pairs<C, P>; 2] = Default::default();
        while found.iter().any(|(ours, _)| ours.len() < PAIRS) {
            let start = self.rng.usize(..self.ours.len());
            let [(a, peer_a), (b, peer_b)] = [self.text(3), self.text(3)].map(|text| {
                let (mut ours, mut theirs) = (self.ours[start].clone(), self.theirs[start].clone());
                ours.apply(&text).unwrap();
                theirs.apply(&text).unwrap();
                (ours, theirs)
            });
            let pair = ((a, b), (peer_a, peer_b));
            let pairs = &mut found[usize::from(!is_accepted(pair.0.clone(), pair.1.clone()))];
            if pairs.0.len() < PAIRS {
                pairs.extend([pair]);
            }
        }
        found
    }
}
