//! Rebuilds the program when the data built into it change.

fn main() {
    println!("cargo::rerun-if-changed=proofs-data");
}
