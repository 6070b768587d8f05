//! The output for papers, in a two-column article. It shows as ignored where there is no pdflatex.
//!
//! The pages stay in `target/tmp/paper`, to be looked at.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};

const LEDGER: &str = r#"
[[claim]]
id = "a_rather-long-id-for-the-bound"
source = 'Lemma 2 & 3, for $0 < \gamma \le 4$: 100% of $5'
says = "gen <= gamma/(4*n)"
models = ["coin", "skewed"]
n = "1..inf"
"#;

/// Each file of the article, with the command that writes it.
const PARTS: &[(&str, &str)] = &[
    (
        "table.tex",
        r"table skewed --n 10..1e4:x10 --of n*gen --of n^2*gap --label '$n^2\Delta_n$ (gap)' --digits 8",
    ),
    ("defaults.tex", "table coin --n 10,1e6"),
    (
        "sweep.tex",
        "table biased-coin --n 10,100 --of gen --of mi --set gamma=1/2,2 --set p=0.3 --digits 6 --no-limit",
    ),
    ("remainder.tex", "series skewed gen --order 2 --from 10 --digits 8"),
    ("general.tex", "series any gen --order 3"),
    ("symbolic.tex", "series biased-coin gen --order 1 --symbolic gamma,p,q --no-notes"),
    ("curves.tex", "plot coin --n 1..30 --of n*gen --set gamma=1,2,4 --limit"),
    ("curves.pdf", "plot coin --n 1..30 --of n*gen --set gamma=1,2,4 --limit --width 3.17in"),
    (
        "sampled.tex",
        "plot skewed --n 2..12:2 --of gen --of mi --method sample --samples 2e4 --no-notes",
    ),
    (
        "sampled.png",
        "plot skewed --n 2..12:2 --of gen --of mi --method sample --samples 2e4 --width 8cm",
    ),
    (
        "distance.tex",
        "plot skewed --n 10..1e4:x10 --of n*gen --of n*mi --of n^2*gap --of n^2*iskl_i --distance",
    ),
    (
        "tiny.tex",
        "plot coin --n 1..5 --of (1+gen/1e5)*1e-600 --label 'a name that is far too long for its axis, by $10^{2}$%'",
    ),
    ("digits.tex", "table coin --n 3 --of gen --digits 90 --width 3.17in"),
    (
        "header.tex",
        "table skewed --n 5 --of gamma*mean_z(var_w(loss-risk))/n-gen+sqrt(2*mi*mean_w(risk)/n)*gamma^2 --digits 5 --no-limit",
    ),
    ("long.tex", "table coin --n 1..60 --of gen --of mi --digits 10"),
    ("values.tex", "eval rational --n 2,7 --of gen --of marginal"),
    ("limits.tex", "limit skewed n*gen --set gamma=1,2 --by richardson --digits 12"),
    ("best.tex", "maximize coin gen/sqrt(gamma) --n 5 --over gamma=1/4..40 --digits 8"),
    ("own.tex", "verify ledger.toml"),
    ("errata.tex", "verify --only erratum --only zb-thm2"),
];

fn write_parts(folder: &Path) -> Result<(), Failed> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("ledger.toml"), LEDGER)?;
    for (name, line) in PARTS {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gibbscheck"));
        command.current_dir(folder).args(shell_words::split(line)?).args(["--output", name]);
        let output = command.output()?;
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(())
}

/// TeX's complaints of boxes that are too full, in an article with these options.
fn overfull(folder: &Path, options: &str, body: &str) -> Result<Vec<String>, Failed> {
    let packages = r"\usepackage{booktabs,graphicx,pgfplots}";
    let article = format!(
        "\\documentclass[{options}]{{article}}{packages}\n\\begin{{document}}\n{body}\\end{{document}}\n"
    );
    fs::write(folder.join("article.tex"), article)?;
    let mut command = Command::new("pdflatex");
    let output = command
        .current_dir(folder)
        .args(["-interaction=nonstopmode", "-halt-on-error", "article"])
        .output()?;
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{log}");
    Ok(log.lines().filter(|line| line.starts_with("Overfull")).map(Into::into).collect())
}

fn nothing_runs_out_of_its_column() -> Result<(), Failed> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("paper");
    write_parts(&folder)?;
    let too_wide = "\\noindent\\rule{3.3in}{1pt}\n";
    assert_eq!(overfull(&folder, "twocolumn", too_wide)?.len(), 1, "the test can fail");
    let part = |(name, _): &(&str, &str)| match name.ends_with(".tex") {
        true => format!("\\input{{{name}}}\n\n"),
        false => format!("\\noindent\\includegraphics{{{name}}}\n\n"),
    };
    let body: String = PARTS.iter().map(part).collect();
    for options in ["12pt", "twocolumn,11pt", "twocolumn"] {
        assert_eq!(overfull(&folder, options, &body)?, [""; 0], "with {options}");
    }
    Ok(())
}

fn main() {
    let has_tex = ["booktabs.sty", "pgfplots.sty"].iter().all(|file| {
        Command::new("kpsewhich").arg(file).output().is_ok_and(|output| output.status.success())
    });
    let trial = Trial::test("nothing_runs_out_of_its_column", nothing_runs_out_of_its_column);
    libtest_mimic::run(&Arguments::from_args(), vec![trial.with_ignored_flag(!has_tex)]).exit();
}
