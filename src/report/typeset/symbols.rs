//! The notation of the papers, for the names of the language.

use super::escape;

const NAMES: [(&str, &str); 36] = [
    ("gen", r"\overline{\mathrm{gen}}"),
    ("gap", r"\mathrm{gap}"),
    ("empirical_risk", r"\mathrm{E}[L_e(W,S)]"),
    ("population_risk", r"\mathrm{E}[L_\mu(W)]"),
    ("mi", r"I(W;S)"),
    ("lautum", r"L(W;S)"),
    ("iskl", r"I_{\mathrm{SKL}}(W;S)"),
    ("chi2", r"I_{\chi^2}(W;S)"),
    ("mi_i", r"I(W;Z_i)"),
    ("lautum_i", r"L(W;Z_i)"),
    ("iskl_i", r"I_{\mathrm{SKL}}(W;Z_i)"),
    ("chi2_i", r"I_{\chi^2}(W;Z_i)"),
    ("loss_min", r"\ell_{\min}"),
    ("loss_max", r"\ell_{\max}"),
    ("kl_prior", r"\mathrm{E}[D(P_{W|S}\|\pi)]"),
    ("leakage", r"\mathcal{L}(S\to W)"),
    ("tv", r"\mathrm{TV}(W;S)"),
    ("tv_i", r"\mathrm{TV}(W;Z_i)"),
    ("cmi", r"I(W;U\mid\tilde Z)"),
    ("cmi_i", r"I(W;U_i\mid\tilde Z_i)"),
    ("loss", r"\ell(w,z)"),
    ("prior", r"\pi(w)"),
    ("data", r"\mu(z)"),
    ("risk", r"L_\mu(w)"),
    ("marginal", r"P_W(w)"),
    ("joint", r"P_{W,Z_i}(w,z)"),
    ("limit_posterior", r"P^{\infty}(w)"),
    ("jensen", r"J_i(w,z)"),
    ("train_risk", r"L_e(w,S)"),
    ("posterior", r"P(w|S)"),
    ("log_partition", r"\log Z(S)"),
    ("posterior_kl", r"D(P_{W|S}\|\pi)"),
    ("inf", r"\infty"),
    ("e", r"\mathrm{e}"),
    ("Gamma", r"\Gamma"),
    ("Delta", r"\Delta"),
];

/// From α to ω in the order of Unicode, which has a final sigma after ρ.
const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho \
                     varsigma sigma tau upsilon phi chi psi omega";

fn greek(name: &str) -> Option<String> {
    (name != "omicron" && GREEK.split(' ').any(|letter| letter == name))
        .then(|| format!("\\{name}"))
}

/// The small Greek letter of this name.
pub fn greek_letter(name: &str) -> Option<char> {
    char::from_u32('α' as u32 + GREEK.split(' ').position(|letter| letter == name)? as u32)
}

/// A character that only the fonts for mathematics have.
pub fn character(c: char) -> Option<String> {
    let latex = match c {
        'α'..='ω' => return greek(GREEK.split(' ').nth(c as usize - 'α' as usize)?),
        'Γ' => r"\Gamma",
        'Δ' => r"\Delta",
        'Θ' => r"\Theta",
        'Λ' => r"\Lambda",
        'Π' => r"\Pi",
        'Σ' => r"\Sigma",
        'Φ' => r"\Phi",
        'Ψ' => r"\Psi",
        'Ω' => r"\Omega",
        'ℓ' => r"\ell",
        '≤' => r"\le",
        '≥' => r"\ge",
        '≈' => r"\approx",
        '→' => r"\to",
        '∞' => r"\infty",
        '±' => r"\pm",
        '−' => "-",
        '×' => r"\times",
        '·' => r"\cdot",
        '√' => r"\surd",
        '²' => "^2",
        '…' => r"\ldots",
        '≠' => r"\ne",
        '∈' => r"\in",
        _ => return None,
    };
    Some(latex.into())
}

pub fn is_in_text_font(c: char) -> bool {
    "–—‘’“”§ČčĆćŁłŃńŐőŘřŚśŠšŰűŽž".contains(c) || ('À'..='ÿ').contains(&c) && !"ÐÞðþ×÷".contains(c)
}

fn letter(name: &str) -> Option<String> {
    match name.parse::<char>() {
        Ok(c) if c.is_ascii_alphabetic() => Some(name.into()),
        Ok(c) => character(c),
        Err(_) => greek(name),
    }
}

pub fn name(name: &str) -> String {
    if let Some((_, latex)) = NAMES.iter().find(|(known, _)| *known == name) {
        return (*latex).into();
    }
    let (stem, rest) =
        name.split_at(name.find(|c: char| c == '_' || c.is_ascii_digit()).unwrap_or(name.len()));
    let index = rest.trim_start_matches('_');
    match letter(stem) {
        Some(letter) if rest.is_empty() => letter,
        Some(letter) if index.chars().all(|c| c.is_ascii_alphanumeric()) => {
            format!("{letter}_{{{index}}}")
        }
        _ => format!("\\mbox{{\\itshape {}}}", escape(name)),
    }
}

pub fn call(name: &str, inside: &str) -> String {
    let (open, close) = match (name, name.split_once('_')) {
        // TeX cannot break a line under a root.
        ("sqrt", _) if super::width(&format!("${inside}$")) > 120.0 => ("(".into(), ")^{1/2}"),
        ("sqrt", _) => (r"\sqrt{".into(), "}"),
        ("abs", _) => ("|".into(), "|"),
        ("floor", _) => (r"\lfloor ".into(), r"\rfloor"),
        ("ceil", _) => (r"\lceil ".into(), r"\rceil"),
        ("log2" | "log10", _) => (format!(r"\log_{{{}}}(", &name[3..]), ")"),
        ("lgamma", _) => (r"\log\Gamma(".into(), ")"),
        ("digamma", _) => (r"\psi(".into(), ")"),
        ("prob", _) => (r"\Pr[".into(), "]"),
        ("expect", _) => (r"\mathrm{E}[".into(), "]"),
        ("mean_post", _) => (r"\mathrm{E}_{w|S}[".into(), "]"),
        ("var_post", _) => (r"\mathrm{Var}_{w|S}[".into(), "]"),
        ("f_information", _) => (r"\mathrm{E}_{P_W\otimes P_S}[".into(), "]"),
        (
            "log" | "ln" | "exp" | "sin" | "cos" | "tan" | "sinh" | "cosh" | "tanh" | "min" | "max",
            _,
        ) => (format!(r"\{name}("), ")"),
        (_, Some((operator @ ("sum" | "max" | "min"), axis @ ("w" | "z" | "i" | "s")))) => {
            (format!(r"\{operator}_{axis}["), "]")
        }
        (_, Some(("mean", axis @ ("w" | "z" | "i" | "s")))) => {
            (format!(r"\mathrm{{E}}_{axis}["), "]")
        }
        (_, Some(("var", axis @ ("w" | "z" | "i" | "s")))) => {
            (format!(r"\mathrm{{Var}}_{axis}["), "]")
        }
        _ => (format!(r"\mbox{{{}}}(", escape(name)), ")"),
    };
    format!("{open}{inside}{close}")
}

/// The mean of a product of centred losses, each with its hypothesis and its sample below.
pub fn moment(labels: &[&str]) -> String {
    let factor = |alike: &[&str]| match alike.len() {
        1 => format!("c_{{{}}}", escape(alike[0])),
        power => format!("c_{{{}}}^{{{power}}}", escape(alike[0])),
    };
    format!(r"\mathrm{{E}}[{}]", labels.chunk_by(|a, b| a == b).map(factor).collect::<String>())
}
