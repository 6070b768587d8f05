use super::*;
use crate::error::Place;

fn matrix(text: &str) -> Result<String, String> {
    let rows = read_matrix(&Place::new("loss.csv", text), &["alpha", "beta"])
        .map_err(|error| error.to_string())?;
    let rows: Vec<_> =
        rows.iter().map(|row| row.iter().map(Cell::text).collect::<Vec<_>>().join(" ")).collect();
    Ok(rows.join(" | "))
}

fn sequence(text: &str) -> Result<String, String> {
    let terms = read_sequence(&Place::new("terms.csv", text)).map_err(|error| error.to_string())?;
    let terms: Vec<_> = terms
        .iter()
        .map(|t| format!("{} {} {:.0e}", t.n, t.value.to_f64(), t.error.to_f64()))
        .collect();
    Ok(terms.join(" | "))
}

#[track_caller]
fn assert_refused(result: Result<String, String>, line: usize, cause: &str) {
    let message = result.expect_err(cause);
    assert!(message.contains(&format!(".csv:{line}:")) && message.contains(cause), "{message}");
}

#[test]
fn a_matrix_is_the_same_however_it_was_saved() {
    for text in [
        "0,-1.5\n0.25,1\n",
        "0, -1.5\r\n0.25, 1",
        "0,-1.5\r0.25,1\r",
        "0;-1,5\n0,25;1\n",
        "sep=;\n0;−1,5;\n;;\n0,25;1;\n",
        "0\t-1,5\n0,25\t1\n",
        "   0   -1.5\n0.25      1  # the second\n",
        "0 -1,5\n0,25 1\n",
        "\"0\",\"-1,5\"\n\"0,25\",\"1\"\n",
        "# losses, in nats\n\n0,-1.5\n% more\n0.25,1\n\nSource: our own runs\n",
        "Loss matrix, run 7 of 2024\n\nheads,tails\n0,-1.5\n0.25,1\n",
        "Table 1 of losses\n0 -1.5\n0.25 1\n",
        "Run,7\nZ1,Z2\n0,-1.5\n0.25,1\n",
        ",,\n,z1,z2\n,0,-1.5\n,0.25,1\n",
        "\"fair\ncoin\",0,-1.5\nbent,0.25,1\n",
        "```csv\n[a],0,-1.5\n[b],0.25,1\n```\n",
        "w1,0,-1.5\nw2,0.25,1\n",
        ",heads,tails\nfair,0,-1.5\nbent,0.25,1\n",
        ",0,1\n0,0,-1.5\n1,0.25,1\n",
        "      0     1\n0     0  -1.5\n1  0.25     1\n",
        "\"V1\" \"V2\"\n\"1\" 0 -1.5\n\"2\" 0.25 1\n",
        "w\\z,0,1\n0,0,-1.5\n0.5,0.25,1\n",
        "HYPOTHESIS,z=0,z=1\n1,0,-1.5\n2,0.25,1\n",
        "| | a | b |\n|---|--:|--:|\n| x | 0 | -1.5 |\n| y | 0.25 | 1 |\n",
    ] {
        assert_eq!(matrix(text).as_deref(), Ok("0 -1.5 | 0.25 1"), "{text}");
    }
}

#[test]
fn rows_that_only_look_like_labels_are_kept() {
    for (text, rows) in [
        ("0,1\n1,0\n", "0 1 | 1 0"),
        ("a,b\n0,1\n1,0\n", "0 1 | 1 0"),
        ("0,1\n0.5,0.5\n1,0\n", "0 1 | 0.5 0.5 | 1 0"),
        ("z0,z1,z2\n0,1,2\n1,0,1\n2,1,0\n", "0 1 2 | 1 0 1 | 2 1 0"),
        ("w0,0,1,2\nw1,1,0,1\n", "0 1 2 | 1 0 1"),
        ("1\n2\n", "1 | 2"),
        ("p,1 - p\n1 - p,p\n", "p 1 - p | 1 - p p"),
        ("-log(3/4),max(1, 2)\n1/3,Inf\n", "-log(3/4) max(1, 2) | 1/3 inf"),
        ("1/2 1/4\n−1/3 ∞\n", "1/2 1/4 | -1/3 inf"),
        ("1.234,5;0,5\n1.000;1 000\n", "1234.5 0.5 | 1000 1000"),
        ("\"1,000\",0.5\n1.000,1.5D-3\n", "1000 0.5 | 1.000 1.5e-3"),
    ] {
        assert_eq!(matrix(text).as_deref(), Ok(rows), "{text}");
    }
}

#[test]
fn a_doubtful_matrix_is_refused_at_its_line() {
    assert_refused(matrix("0,1\n1\n1,0\n"), 2, "the rows are 2 wide, but this one is 1");
    assert_refused(matrix("w0,0\nw1,1,0\nw2,1,1\n"), 1, "this one is 2");
    assert_refused(matrix("0,1,1\n1,,0\n"), 2, "missing");
    assert_refused(matrix(",1.5,0.25\n1,0,0.5\n0.1,2,3\n"), 1, "missing");
    assert_refused(matrix("0,1\n1,(0.5)\n"), 2, "write its sign");
    assert_refused(matrix(",1\n1,0\n"), 1, "missing");
    assert_refused(matrix("nan,nan\n1,0\n"), 1, "`nan` is not a number");
    assert_refused(matrix("0,1\n#N/A,0\n"), 2, "`#N/A` is not a number");
    assert_refused(matrix("0,1\n0.0,1.0\n1.0,0.0\n"), 1, "may number the columns");
    assert_refused(matrix("trial,heads,tails\n1,0,1\n2,1,0\n3,1,1\n"), 1, "may number the rows");
    assert_refused(matrix("1,500\t2\n3\t4\n"), 1, "may mean 1500 or 1.500");
    assert_refused(matrix("a,0,1\nb,1,0\nTotal,1,1\n"), 3, "summary");
    assert!(matrix("# nothing\nbut words\n").unwrap_err().contains("holds no numbers"));
}

#[test]
fn a_sequence_is_the_same_however_it_was_saved() {
    for text in [
        "1,-0.5\n2,0.25\n",
        "1.000e+00 -5e-1\n2.000e+00 2.5e-1\n",
        "Results for 2 runs\n\nN;Wert\n1;−0,5\n2;0,25\n",
        "VALUE,N\n-0.5,1\n0.25,2\n",
        "# value n\n-0.5 1\n0.25 2\n",
        "sample size\tgen (nats)\n1\t-0.5\n2\t0.25\n",
        "n gen (nats)\n1 -0.5\n2 0.25\n",
        ",n,gen\n0,1,-0.5\n1,2,0.25\n",
        "   n   gen\n0  1  -0.5\n1  2  0.25\n",
        "n,error\n1,-0.5\n2,0.25\n",
        "n,value,seconds\n1,-0.5,3.5\nn,value,seconds\n2,0.25,7.1\n",
        "n,value,error\n1,-0.5,\n2,0.25,\n",
    ] {
        assert_eq!(sequence(text).as_deref(), Ok("1 -0.5 5e-2 | 2 0.25 5e-3"), "{text}");
    }
}

#[test]
fn errors_come_from_the_last_digit_or_from_their_column() {
    assert_eq!(sequence("1,19\n2,1/4\n").as_deref(), Ok("1 19 0e0 | 2 0.25 0e0"));
    assert_eq!(sequence("1,0.5,0.2\n2,0.25,1e-9\n").as_deref(), Ok("1 0.5 2e-1 | 2 0.25 5e-3"));
    assert_eq!(sequence("Std. Err.,gen,n\n0.2,0.5,1\n").as_deref(), Ok("1 0.5 2e-1"));
}

#[test]
fn our_own_tables_are_read_back() {
    let header = "n,quantity,value,radius,evidence,exact,method\n";
    let rows = "1,\"max(n*gen, 0)\",0.25,0,exact,1/4,definition\n2,\"max(n*gen, 0)\",0.125,3e-21,certified,,lattice\n";
    let limit = "inf,\"max(n*gen, 0)\",,,estimated,,\"least-squares, basis whole\"\n";
    assert_eq!(
        sequence(&[header, rows, limit].concat()).as_deref(),
        Ok("1 0.25 0e0 | 2 0.125 3e-21")
    );
    assert_refused(
        sequence(&[header, rows, "1,mi,0.5,0,exact,,lattice\n"].concat()),
        4,
        "keep one quantity",
    );
}

#[test]
fn a_bad_sequence_is_refused_at_its_line() {
    assert_refused(sequence("n,value\n1,0.5\n2,nan\n3,0.1\n"), 3, "`nan` is not a number");
    assert_refused(sequence("1,oops\n2,0.5\n3,0.1\n"), 1, "`oops` is not a number");
    assert_refused(sequence("1,0.5\n2,inf\n"), 2, "`inf` is not a number");
    assert_refused(sequence("1,0.5\n2,\n3,0.1\n"), 2, "this one is 1");
    assert_refused(sequence("1,0.5\n2,0,4\n3,0.1\n"), 2, "this one is 3");
    assert_refused(sequence("1,0.5\n2,0.4\n1,0.3\n"), 3, "came before");
    assert_refused(sequence("1,0.5\n-2,0.4\n"), 2, "negative");
    assert_refused(sequence("1,0.5,0.1\n2,0.4,-0.1\n"), 2, "negative");
    assert_refused(sequence("1,1/0\n"), 1, "divides by zero");
    assert_refused(sequence("0.5\n0.4\n"), 1, "two columns");
    assert_refused(sequence("n,value\n1,0,5\n2,0,25\n"), 2, "decimals of the value");
    assert_refused(sequence("n,gen,mi\n1,0.5,0.1\n"), 1, "which column");
}

#[test]
fn scrambled_tables_give_an_answer_or_a_message() {
    let pieces = [
        "0", "1", "2.5", "1,000", "-", "−", "e", "n", "value", "w", "inf", "nan", ",", ",", ";",
        "\t", " ", "|", "\n", "\n", "\r", "\"", "'", "(", ")", "#", "/", "γ", "\u{feff}",
        "quantity", "error", "a b",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..30_000 {
        let text: String =
            (0..rng.usize(..24)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let file = Place::new("scrambled", text);
        if let Ok(rows) = read_matrix(&file, &[]) {
            assert!(
                rows.iter().all(|row| !row.is_empty() && row.len() == rows[0].len()),
                "{:?}",
                file.text()
            );
        }
        drop(read_sequence(&file));
    }
}

#[test]
fn a_line_of_parameters_is_not_taken_for_labels() {
    for text in ["alpha,beta\n0,1\n", "alpha,0\nbeta,1\n"] {
        assert!(matrix(text).unwrap_err().contains("may be a label"), "{text}");
    }
    assert!(matrix("(alpha),beta\n0,1\n").is_ok_and(|rows| rows.contains("beta")));
}
