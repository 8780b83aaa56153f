//! The rows whose calls belong to generated types, and to no trait.

/// The rows of a store that is kept apart from the `$inputs` outer values that it reads.
#[macro_export]
macro_rules! lone_store {
    ($it:ident, $inputs:literal, $scope:ident, $peer:ident, |$outer:ident| ($($ours:expr,)*), ($($theirs:expr,)*)) => {{
        use $crate::race::repeated;

        let (ours, theirs) = ($it.ours.clone(), $it.theirs.clone());
        let (mut store, mut peer) = (ours[0].$scope.clone(), theirs[0].$peer.clone());
        for ($outer, other) in ours.iter().zip(&theirs) {
            store.adopt($($ours),*).unwrap();
            let $outer = other;
            peer.adopt($($theirs),*);
            let mut whole = other.clone();
            whole.$peer = peer.clone();
            for (attr, value) in store.iter() {
                assert_eq!(format!("{value:?}"), format!("{:?}", whole.value(attr as usize).unwrap()));
            }
        }
        $it.race(
            concat!("`adopt` of ", $inputs, " values"),
            repeated(&ours, |$outer| black_box(&mut store).adopt($($ours),*).unwrap()),
            repeated(&theirs, |$outer| black_box(&mut peer).adopt($($theirs),*)),
        );
        $it.read(
            "`validate` of a lone store",
            |$outer| $outer.$scope.validate($($ours),*).is_ok(),
            |$outer| $outer.$peer.is_current($($theirs),*) && $outer.validate().is_ok(),
            |ours, theirs| ours == theirs,
        );
    }};
}

/// The rows of a pipeline, which takes `$module`.
#[macro_export]
macro_rules! pipeline {
    ($it:ident, $pipeline:expr, $module:expr) => {{
        use $crate::race::repeated;

        $it.read(
            "`steps`",
            |config| black_box($pipeline).steps(config).unwrap(),
            |peer| peer.steps().unwrap(),
            |ours, theirs| {
                let ours = ours.iter().map(|step| step.pass().map(Pass::name));
                ours.eq(theirs.iter().map(|step| step.pass))
            },
        );
        let (steps, entry) = ($pipeline.steps(&$it.ours[0]).unwrap(), $module);
        let ours = |&(mut module): &attrium::Set<_>| {
            for step in black_box(&steps) {
                let body = |pass, module: &mut _| {
                    black_box((pass, module));
                    Ok::<_, attrium::Error>(())
                };
                step.run(&mut module, body).unwrap();
            }
            module
        };
        let peer_steps = $it.theirs[0].steps().unwrap();
        let theirs = |&(mut module): &u64| {
            for step in black_box(&peer_steps) {
                step.run(&mut module, |pass, module| _ = black_box((pass, module))).unwrap();
            }
            module
        };
        let left = ours(&entry).iter().fold(0, |bits, member| bits | 1 << member as u16);
        assert_eq!(theirs(&peer::ON_ENTRY), left);
        let work = format!("`run` of {} steps", steps.len());
        $it.race(&work, repeated(&[entry], ours), repeated(&[peer::ON_ENTRY], theirs));
    }};
}
