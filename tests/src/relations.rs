//! The relations of the members of [`groups`](crate::groups), for its build and for a model of it.

/// The earlier members that a member implies.
pub fn implies(member: usize) -> Vec<usize> {
    let earlier = |salt: usize| (member * 7919 + salt) * 104_729 / 64 % member;
    (0..member % 3).map(earlier).collect()
}

/// The members that together imply a member.
pub fn premises(member: usize) -> Vec<usize> {
    if member % 16 == 15 { vec![member / 2, member / 3] } else { Vec::new() }
}
