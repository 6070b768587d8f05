//! Feeds mangled input to each reader, and to what runs on the result. Nothing may panic or hang.
//!
//! By default each test tries a few hundred seeded cases. `FUZZ_SECONDS=600 scripts/test --test fuzz` runs
//! each for that long, and `FUZZ_SEED` varies the cases.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use gibbscheck::report::{Format, Report};
use gibbscheck::request::{Check, Columns, Eval, Extrapolate, Limit, Regress, Search, Series};
use gibbscheck::{Model, Settings, check, eval, extrapolate_table, limit, regress, search, series};

/// Far above the budget that each case is given.
const PATIENCE: Duration = Duration::from_secs(60);

const PIECES: &str = "( ) [ ] { } , ; : . .. = == <= -> ~ + - * / ^ \" ' # \\ e 0 1 2 -1 0.5 1e-300 1e300 1e19999 9999999999 1/0 inf nan \
    n gamma w z r pi gen mi gap tv cmi jensen joint loss data prior log( exp( sqrt( floor( abs( sin( max( lgamma( mean_w( var_z( \
    f_information( O( Theta( eventually tanh_bound γ − é \u{feff} \u{0} true null energy= hypotheses= start=";

fn mangled(rng: &mut Rng, seeds: &[String]) -> String {
    let pieces: Vec<&str> = PIECES.split(' ').chain([" ", "\n", "\r\n", "\t"]).collect();
    let mut text = seeds[rng.usize(..seeds.len())].clone();
    for _ in 0..rng.usize(1..4) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..6));
        let digits =
            text[start..].find(|c: char| c.is_ascii_digit()).map(|at| start + at..start + at + 1);
        let (range, piece) = match (rng.u8(..6), digits) {
            (0, _) => (start..end, String::new()),
            (1, _) => (start..start, text[start..end].repeat(1 << rng.u8(..10))),
            // Changing a digit keeps the syntax, and so reaches further in.
            (2..=4, Some(digit)) => (
                digit,
                ["0", "7", "-1", "99999", "1e-40", "1e40", "inf", "n", "gen"][rng.usize(..9)]
                    .into(),
            ),
            _ => (start..end, pieces[rng.usize(..pieces.len())].into()),
        };
        text.replace_range(range, &piece);
    }
    text
}

fn fuzz(seeds: Vec<String>, run: fn(&str, &Settings) -> gibbscheck::Result<()>) {
    let number = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let (seconds, mut rng) =
        (number("FUZZ_SECONDS"), Rng::with_seed(number("FUZZ_SEED").unwrap_or(0)));
    let (start, mut cases, mut accepted) = (Instant::now(), 0, 0);
    while seconds.map_or(cases < 300, |seconds| start.elapsed().as_secs() < seconds) {
        let (text, (sender, receiver)) = (mangled(&mut rng, &seeds), mpsc::channel());
        let input = text.clone();
        std::thread::spawn(move || {
            let settings = Settings::default().digits(6).budget(0.05);
            sender.send(catch_unwind(AssertUnwindSafe(|| {
                run(&input, &settings).map_err(|error| error.to_string())
            })))
        });
        match receiver.recv_timeout(PATIENCE) {
            Ok(Ok(result)) => accepted += usize::from(result.is_ok()),
            Ok(Err(_)) => panic!("a panic on {text:?}"),
            Err(_) => panic!("a hang on {text:?}"),
        }
        cases += 1;
    }
    println!("{cases} cases, of which {accepted} were accepted");
    assert!(accepted > 0 && accepted < cases);
}

fn files(folder: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut paths: Vec<PathBuf> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

fn two() -> gibbscheck::Sizes {
    2.try_into().unwrap()
}

#[test]
fn formulas() {
    let seeds = [
        "n^2*(n*iskl_i - iskl) + 1/3",
        "mean_z(var_w(loss - risk))^2 - max(1, 2*tv, sqrt(mi + 1))",
        "f_information((r - 1)*log(r + 2))/tanh(1 + gamma/4)",
        "floor(3*exp(-2*n)) + lgamma(5)*erf(1)*asin(1/2)^-2",
        "gen <= 2*gamma/(4.1*n)",
        "1*joint == 1*marginal*data^1",
        "n^1*gen -> gamma/4",
        "eventually 2*gap < 1/n^3",
        "(1 + 3/n)^(n^2)/exp(3*n) + (-1)^n*sin(2*n)/log(n + 1) + floor(n/3)*lgamma(2*n)^-1",
        "1..9:2,1e3..1e6:x10",
    ];
    fuzz(seeds.map(String::from).into(), |text, settings| {
        let model = Model::load("coin")?;
        let results = [
            eval(&model, &Eval::new(two()).of([text]), settings)
                .map(|found| drop(Report::Evaluation(found).render(Format::Latex))),
            text.parse().and_then(|n| eval(&model, &Eval::new(n).of(["n"]), settings)).map(drop),
            series(&model, &Series::new(text).order(2), settings)
                .map(|found| drop(Report::Series(found).render(Format::Latex))),
            limit(&model, &Limit::new(text), settings).map(drop),
            check(&model, &Check::new(text).n(two()), settings).map(drop),
            search(&Search::new(text).n(two()).tries(8), settings).map(drop),
        ];
        results
            .iter()
            .flat_map(|result| result.as_ref().err())
            .for_each(|error| drop(error.to_string()));
        results.into_iter().reduce(Result::or).unwrap()
    });
}

#[test]
fn models() {
    fuzz(files("proofs-data/models"), |text, settings| {
        let model = Model::parse(text)?;
        drop(limit(&model, &Limit::new("n*gen"), settings));
        eval(&model, &Eval::new("1,3,1e9".parse()?), settings)
            .or_else(|_| eval(&model, &Eval::new(two()), settings))
            .map(drop)
    });
}

#[test]
fn tables() {
    let seeds = [
        "n,value\n1,19\n2,13\n3,11\n4,10\n6,9\n12,8\n",
        "# A title\nN;Value;Error\n1;0,5;0,1\n2;0,75;0,1\n4;0,87;0,1\n8;0,94;0,1\n16;0,97;0,1\n",
        ",0,1\n0,0.5,1/4\n1,1e-3,inf\n",
    ];
    fuzz(seeds.map(String::from).into(), |text, settings| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz-loss.csv");
        std::fs::write(&path, text).unwrap();
        let as_loss = Model::parse(&format!("gamma = 1\nloss.file = '{}'", path.display()))
            .and_then(|model| Model::parse(model.text()));
        extrapolate_table(&Extrapolate::new(Columns::Text(text.into())), settings)
            .map(drop)
            .or(as_loss.map(drop))
    });
}

#[test]
fn snapshots() {
    let seeds = files("proofs-data/snapshots")
        .into_iter()
        .filter(|text| !text.contains("estimated"))
        .collect();
    fuzz(seeds, |text, settings| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz-snapshot.json");
        std::fs::write(&path, text).unwrap();
        regress(&Regress::new([path]), settings).map(drop)
    });
}
