//! What a store costs.

attrium::registry!("registries/small.toml");

#[test]
fn a_store_of_a_byte_and_two_bools_is_one_word_and_copy() {
    assert_eq!(size_of::<plain::Attrs>(), 8);
    let original = plain::Attrs::for_target(Target::Big);
    let mut copy = original;
    copy.set(plain::VOLATILE, true).unwrap();
    assert_eq!((copy.target(), copy.get(plain::LATENCY)), (Some(Target::Big), 9));
    assert!(!original.get(plain::VOLATILE));
}

#[test]
fn a_string_adds_a_pointer() {
    assert_eq!(size_of::<text::Attrs>(), 8 + size_of::<usize>());
}

#[test]
fn a_million_clones_share_their_string_until_it_is_written() {
    let mut first = text::Attrs::default();
    first.set(text::NAME, "inner loop").unwrap();
    let mut stores = Vec::new();
    let allocated = allocation_counter::measure(|| {
        stores = vec![first.clone(); 1_000_000];
        for store in &mut stores {
            store.set(text::EXACT, true).unwrap();
        }
        stores[0].set(text::NAME, "prologue").unwrap();
    });
    assert!(allocated.bytes_max < 17_000_000, "{allocated:?}");
    assert_eq!([stores[0].get(text::NAME), stores[1].get(text::NAME)], ["prologue", "inner loop"]);
}
