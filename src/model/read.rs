//! Reads a model file, and checks its keys, shapes and names.

use std::collections::BTreeMap;
use std::path::Path;

use super::discrete::{Discrete, Hypotheses, Loss, Prior};
use super::weights::Weights;
use super::{BetaBernoulli, Data, Gaussian, Kind, Quantity};
use crate::error::{Error, Place, Result, suggestion};
use crate::formula::{Expr, Node};
use crate::input::delimited::{Cell, read_matrix};
use crate::input::{Item, read_file};
use crate::limits;
use crate::number::parse_decimal;

const KINDS: [(&str, &[&str]); 3] = [
    (
        "finite",
        &["kind", "gamma", "loss", "energy", "prior", "data", "hypotheses", "outcomes", "params"],
    ),
    ("gaussian-mean", &["kind", "gamma", "dimension", "prior", "data", "params"]),
    ("beta-bernoulli", &["kind", "prior", "params"]),
];

pub struct Reader<'a> {
    top: Item<'a>,
    folder: &'a Path,
    /// gamma and the parameters.
    pub definitions: BTreeMap<String, Expr>,
    /// As TOML, each matrix that came from a file of its own.
    inlined: BTreeMap<&'static str, String>,
}

impl<'a> Reader<'a> {
    pub fn new(top: Item<'a>, folder: &'a Path) -> Self {
        Self { top, folder, definitions: BTreeMap::new(), inlined: BTreeMap::new() }
    }

    pub fn read(&mut self) -> Result<Kind> {
        let top = self.top;
        let kind = top.get("kind").map_or(Ok("finite"), Item::string)?;
        let Some((_, keys)) = KINDS.iter().find(|(name, _)| *name == kind) else {
            let hint = suggestion(kind, KINDS.map(|(name, _)| name));
            let message = format!(
                "unknown kind `{kind}`; the kinds are finite, gaussian-mean and beta-bernoulli{hint}"
            );
            return Err(top.require("kind")?.place().error(message));
        };
        top.allow_keys(keys)?;
        if let Some(params) = top.get("params") {
            self.definitions = params.definitions(|name| {
                name == "n" || name == "gamma" || Quantity::named(name).is_some()
            })?;
        }
        let gamma = match kind {
            "beta-bernoulli" => Expr::new(Node::Name("n".into()), top.place())?,
            _ => top.require("gamma")?.formula()?,
        };
        self.definitions.insert("gamma".into(), gamma);
        self.definitions.values().try_for_each(|formula| self.validate(formula, &[]))?;
        match kind {
            "finite" => self.discrete().map(Kind::Discrete),
            "gaussian-mean" => self.gaussian().map(Kind::Gaussian),
            _ => self.beta_bernoulli().map(Kind::BetaBernoulli),
        }
    }

    /// The model's text with its other files written in, if it has any.
    pub fn self_contained(&self) -> Result<Option<String>> {
        let line = |(key, _, item): (&str, Place, Item)| {
            Ok(format!(
                "{key} = {}\n",
                self.inlined.get(key).map_or_else(|| item.inline(), |text| Ok(text.clone()))?
            ))
        };
        (!self.inlined.is_empty())
            .then(|| self.top.entries()?.into_iter().map(line).collect())
            .transpose()
    }

    fn validate(&self, formula: &Expr, bound: &[&str]) -> Result<()> {
        if let Node::Number(_) = formula.node() {
            return Ok(());
        }
        let names: Vec<&str> = self
            .definitions
            .keys()
            .map(String::as_str)
            .chain(["n"])
            .chain(bound.iter().copied())
            .collect();
        formula.validate(&names, &[])
    }

    fn formula(&self, item: Item, bound: &[&str]) -> Result<Expr> {
        let formula = item.formula()?;
        self.validate(&formula, bound).map(|()| formula)
    }

    fn formulas(&self, item: Item) -> Result<Vec<Expr>> {
        item.list()?.into_iter().map(|item| self.formula(item, &[])).collect()
    }

    /// A number of a conjugate model, which formulas may then call `name` unless a parameter has that name.
    fn named(&mut self, name: &str, item: Option<Item>, default: u32) -> Result<Expr> {
        let formula = item.map_or(Ok(Expr::number(default.into(), self.top.place())), |item| {
            self.formula(item, &[])
        })?;
        if self.definitions.contains_key(name) {
            return Ok(formula);
        }
        self.definitions.insert(name.into(), formula.clone());
        Expr::new(Node::Name(name.into()), formula.place().clone())
    }

    fn gaussian(&mut self) -> Result<Gaussian<Expr>> {
        let (prior, data) = (self.top.require("prior")?, self.top.require("data")?);
        [prior, data].into_iter().try_for_each(|law| law.allow_keys(&["mean", "variance"]))?;
        Ok(Gaussian {
            dimension: self.named("dimension", self.top.get("dimension"), 1)?,
            prior_mean: self.named("prior_mean", prior.get("mean"), 0)?,
            prior_variance: self.named("prior_variance", Some(prior.require("variance")?), 1)?,
            data_mean: self.named("data_mean", data.get("mean"), 0)?,
            data_variance: self.named("data_variance", Some(data.require("variance")?), 1)?,
        })
    }

    fn beta_bernoulli(&mut self) -> Result<BetaBernoulli<Expr>> {
        let shapes = self
            .top
            .get("prior")
            .map(|prior| sized(prior, 2, "parameters of the Beta law"))
            .transpose()?;
        let shape = |at: usize| shapes.as_ref().map(|shapes| shapes[at]);
        Ok(BetaBernoulli {
            a: self.named("prior_a", shape(0), 1)?,
            b: self.named("prior_b", shape(1), 1)?,
        })
    }

    fn discrete(&mut self) -> Result<Discrete> {
        let top = self.top;
        let loss = self.loss("loss")?;
        let energy = top.get("energy").map(|_| self.loss("energy")).transpose()?;
        let outcomes = top.get("outcomes").map_or(Ok(Vec::new()), |item| self.formulas(item))?;
        let needs = |key: &str, what: &str| {
            Err(top.require(key)?.place().error(format!("a formula for `{key}` needs {what}")))
        };
        let hypotheses = match (top.get("hypotheses"), &loss) {
            (Some(ends), _) if ends.is_table() => {
                ends.allow_keys(&["from", "to"])?;
                Hypotheses::Interval {
                    from: self.formula(ends.require("from")?, &[])?,
                    to: self.formula(ends.require("to")?, &[])?,
                }
            }
            (Some(points), _) => Hypotheses::Points(self.formulas(points)?),
            (None, Loss::Matrix(rows)) => Hypotheses::Rows(rows.len()),
            (None, Loss::Formula(_)) => return needs("loss", "`hypotheses` and `outcomes`"),
        };
        let rows = match &hypotheses {
            Hypotheses::Rows(count) => Some(*count),
            Hypotheses::Points(points) => Some(points.len()),
            Hypotheses::Interval { .. } => None,
        };
        let columns = match &loss {
            Loss::Matrix(rows) if outcomes.is_empty() => rows[0].len(),
            _ => outcomes.len(),
        };
        if rows.unwrap_or(1) * columns > limits::ARRAY_ENTRIES {
            return Err(too_large(&top.require("loss")?.place()));
        }
        let has_points = !matches!(hypotheses, Hypotheses::Rows(_));
        for (key, table) in [("loss", Some(&loss)), ("energy", energy.as_ref())] {
            match table {
                Some(Loss::Formula(_)) if !has_points || outcomes.is_empty() => {
                    return needs(key, "`hypotheses` and `outcomes`");
                }
                Some(Loss::Matrix(matrix))
                    if (Some(matrix.len()), matrix[0].len()) != (rows, columns) =>
                {
                    let wanted = rows.map_or("a formula, for an interval".into(), |rows| {
                        format!("{rows} by {columns}")
                    });
                    let message = format!(
                        "`{key}` is {} by {}, but must be {wanted}",
                        matrix.len(),
                        matrix[0].len()
                    );
                    return Err(top.require(key)?.place().error(message));
                }
                _ => {}
            }
        }
        let prior = match (top.get("prior"), rows) {
            (Some(item), None) if item.is_list() => {
                return Err(item.place().error("on an interval, `prior` is a formula in w"));
            }
            (Some(item), _) if has_points && !item.is_list() => {
                Prior::Formula(self.formula(item, &["w"])?)
            }
            (item, Some(rows)) => Prior::Weights(self.weights(item, rows, "hypotheses")?),
            (_, None) => Prior::Formula(Expr::number(1.into(), top.place())),
        };
        Ok(Discrete { hypotheses, outcomes, loss, energy, prior, data: self.data(columns)? })
    }

    fn loss(&mut self, key: &'static str) -> Result<Loss> {
        let item = self.top.require(key)?;
        if item.is_list() {
            let rows = item.list()?;
            let columns = rows[0].list()?.len();
            let row = |row: Item| {
                sized(row, columns, "entries of the first row").and_then(|_| self.formulas(row))
            };
            return rows.into_iter().map(row).collect::<Result<_>>().map(Loss::Matrix);
        }
        if !item.is_table() {
            return self.formula(item, &["w", "z"]).map(Loss::Formula);
        }
        item.allow_keys(&["file"])?;
        let name = item.require("file")?;
        let file = read_file(&self.folder.join(name.string()?))
            .map_err(|error| error.at(&name.place()))?;
        let cells =
            read_matrix(&file, &self.definitions.keys().map(String::as_str).collect::<Vec<_>>())?;
        let quoted = |row: &Vec<Cell>| {
            row.iter().map(|cell| format!("\"{}\"", cell.text())).collect::<Vec<_>>().join(", ")
        };
        self.inlined.insert(
            key,
            format!(
                "[\n{}]",
                cells.iter().map(|row| format!("  [{}],\n", quoted(row))).collect::<String>()
            ),
        );
        let entry = |cell: Cell| {
            let place = cell.place();
            let formula = match parse_decimal(cell.text()) {
                Ok(number) => Expr::number(number, place.clone()),
                Err(_) if cell.text() == place.text() => Expr::parse(place)?,
                Err(_) => Expr::parse(&Place::new(place.name(), cell.text()))?,
            };
            self.validate(&formula, &[]).map(|()| formula)
        };
        cells
            .into_iter()
            .map(|row| row.into_iter().map(entry).collect())
            .collect::<Result<_>>()
            .map(Loss::Matrix)
    }

    fn weights(&self, item: Option<Item>, length: usize, what: &str) -> Result<Weights> {
        let Some(item) = item else { return Ok(Weights::Uniform(length)) };
        sized(item, length, what)?;
        Ok(Weights::List(self.formulas(item)?, item.place()))
    }

    fn data(&self, outcomes: usize) -> Result<Data<Weights>> {
        let law = |item: Option<Item>| self.weights(item, outcomes, "outcomes");
        let laws = |rows: Vec<Item>| {
            rows.into_iter().map(|row| law(Some(row))).collect::<Result<Vec<_>>>()
        };
        let Some(data) = self.top.get("data").filter(|data| data.is_table()) else {
            return Ok(Data::Independent(vec![law(self.top.get("data"))?]));
        };
        data.allow_keys(&["independent", "markov", "start", "mixture", "weights"])?;
        let keys: Vec<&str> = data.entries()?.into_iter().map(|(key, ..)| key).collect();
        let uses = |main: &str, other: &str| {
            data.get(main).filter(|_| keys.iter().all(|key| *key == main || *key == other))
        };
        if let Some(rows) = uses("independent", "") {
            Ok(Data::Independent(laws(rows.list()?)?))
        } else if let Some(rows) = uses("markov", "start") {
            Ok(Data::Markov {
                start: law(Some(data.require("start")?))?,
                transition: laws(sized(rows, outcomes, "outcomes")?)?,
            })
        } else if let Some(rows) = uses("mixture", "weights") {
            let laws = laws(rows.list()?)?;
            Ok(Data::Mixture {
                weights: self.weights(data.get("weights"), laws.len(), "laws of the mixture")?,
                laws,
            })
        } else {
            Err(data
                .place()
                .error("`[data]` takes `independent`, or `markov` with `start`, or `mixture` with `weights`"))
        }
    }
}

/// The items of a list that must have `length` of them.
fn sized<'a>(item: Item<'a>, length: usize, what: &str) -> Result<Vec<Item<'a>>> {
    match item.list()? {
        items if items.len() == length => Ok(items),
        items => Err(item.place().error(format!(
            "this list has {} entries, but there are {length} {what}",
            items.len()
        ))),
    }
}

fn too_large(place: &Place) -> Error {
    Error::limit(format!("a loss may have at most {} entries", limits::ARRAY_ENTRIES)).at(place)
}
