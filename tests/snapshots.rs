//! The project's own digits: each file in `proofs-data/snapshots` is a test.

use libtest_mimic::{Arguments, Trial};

fn main() {
    let folder = std::fs::read_dir("proofs-data/snapshots").expect("the snapshots' folder");
    let trials = folder.map(|entry| {
        let path = entry.expect("a snapshot").path();
        Trial::test(path.display().to_string(), || {
            let regression = gibbscheck::regress(
                &gibbscheck::request::Regress::new([path]),
                &gibbscheck::Settings::default(),
            )?;
            assert_eq!(regression.differences, []);
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
