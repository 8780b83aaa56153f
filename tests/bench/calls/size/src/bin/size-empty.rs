//! A program with no flags.

fn main() {
    println!("{:?}", Vec::from_iter(std::env::args()));
}
