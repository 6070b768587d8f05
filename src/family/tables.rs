//! Reads the loss, the prior and the data of a model with finitely many outcomes.

use std::collections::HashMap;
use std::sync::Arc;

use super::read::{Reader, sized};
use crate::error::{Error, Place, Result};
use crate::formula::{Expr, Formula};
use crate::input::delimited::{Cell, read_matrix};
use crate::input::{Item, read_file};
use crate::limits;
use crate::model::{Chain, Data, Discrete, Grid, Loss, Name, Prior, Weights};
use crate::number::parse_decimal;

pub const KEYS: &[&str] = &[
    "kind",
    "gamma",
    "loss",
    "energy",
    "prior",
    "data",
    "test",
    "hypotheses",
    "outcomes",
    "params",
];

/// The hypotheses or the outcomes, and how many there are.
type Side<'a> = (&'a Arc<Grid>, usize);

/// The entries of a matrix, by their text. A large one has few that differ.
type Entries = HashMap<String, Formula<Name>>;

impl Reader<'_> {
    /// With no grid of `hypotheses`, they are an interval of w.
    pub fn discrete(&mut self, hypotheses: Option<&Arc<Grid>>) -> Result<Discrete> {
        let (top, own_names) = (self.top, hypotheses.map_or(vec!["w"], |grid| grid.names()));
        let outcomes = Arc::new(self.grid("outcomes", "z", &own_names)?);
        // A formula that lacks its points has an error of its own.
        let names = [(own_names, "w"), (outcomes.names(), "z")]
            .map(|(names, usual)| if names.is_empty() { vec![usual] } else { names })
            .concat();
        let loss = self.loss("loss", &names)?;
        let energy = top.get("energy").map(|_| self.loss("energy", &names)).transpose()?;
        let (own_rows, own_columns) = match &loss {
            Loss::Matrix(rows) => (rows.len(), rows[0].len()),
            Loss::Formula(_) => (0, 0),
        };
        let (rows, columns) = (
            hypotheses.map(|grid| grid.len().unwrap_or(own_rows)),
            outcomes.len().unwrap_or(own_columns),
        );
        if rows.unwrap_or(1) * columns > limits::ARRAY_ENTRIES {
            let message = format!("a loss may have at most {} entries", limits::ARRAY_ENTRIES);
            return Err(Error::limit(message).at(&top.require("loss")?.place()));
        }
        let has_points = hypotheses.is_none_or(|grid| grid.len().is_some());
        for (key, table) in
            [("loss", &loss)].into_iter().chain(energy.iter().map(|x| ("energy", x)))
        {
            if let Some(problem) =
                misfit(key, table, (rows, columns), has_points && outcomes.len().is_some())
            {
                return Err(top.require(key)?.place().error(problem));
            }
        }
        let prior = match (top.get("prior"), hypotheses.zip(rows)) {
            (item, Some(side)) => Prior::Weights(self.weights(item, side, "hypotheses")?),
            (Some(item), None) if item.is_list() => {
                return Err(item.place().error("on an interval, `prior` is a formula in w"));
            }
            (Some(item), None) => Prior::Formula(self.formula(item, &["w"])?),
            (None, None) => {
                Prior::Formula(self.resolve(&Expr::number(1.into(), top.place()), &[])?)
            }
        };
        let side = (&outcomes, columns);
        let test =
            top.get("test").map(|item| self.weights(Some(item), side, "outcomes")).transpose()?;
        Ok(Discrete { data: self.data(side)?, outcomes, loss, energy, prior, test })
    }

    fn loss(&mut self, key: &'static str, names: &[&str]) -> Result<Loss> {
        let item = self.top.require(key)?;
        let rows = if item.is_list() {
            let rows = item.list()?;
            let (columns, mut known) = (rows[0].list()?.len(), Entries::new());
            let row = |row: Item| {
                let items = sized(row, columns, "entries of the first row")?.into_iter();
                items
                    .map(|item| self.entry(&mut known, item.place().text(), || item.formula()))
                    .collect()
            };
            rows.into_iter().map(row).collect::<Result<_>>()?
        } else if item.is_table() {
            self.loss_from_file(key, item)?
        } else {
            return self.formula(item, names).map(Loss::Formula);
        };
        Ok(Loss::Matrix(Arc::new(rows)))
    }

    fn entry(
        &self,
        known: &mut Entries,
        text: &str,
        parse: impl FnOnce() -> Result<Expr>,
    ) -> Result<Formula<Name>> {
        if let Some(formula) = known.get(text) {
            return Ok(formula.clone());
        }
        let formula = self.resolve(&parse()?, &[])?;
        known.insert(text.into(), formula.clone());
        Ok(formula)
    }

    fn loss_from_file(&mut self, key: &'static str, item: Item) -> Result<Vec<Vec<Formula<Name>>>> {
        item.allow_keys(&["file"])?;
        let name = item.require("file")?;
        let file = read_file(&self.folder.join(name.string()?))
            .map_err(|error| error.at(&name.place()))?;
        let parameters: Vec<&str> =
            self.definitions.iter().map(|(name, _)| name.as_str()).collect();
        let cells = read_matrix(&file, &parameters)?;
        let line = |row: &Vec<Cell>| {
            format!("  [\"{}\"],\n", row.iter().map(Cell::text).collect::<Vec<_>>().join("\", \""))
        };
        self.inlined.insert(key, format!("[\n{}]", cells.iter().map(line).collect::<String>()));
        let mut known = Entries::new();
        let mut entry = |cell: &Cell| self.entry(&mut known, cell.text(), || cell_formula(cell));
        // By value, each row would keep the room of its cells.
        cells.iter().map(|row| row.iter().map(&mut entry).collect()).collect()
    }

    /// A list, or a formula in the names of the grid.
    pub fn weights(&self, item: Option<Item>, (grid, length): Side, what: &str) -> Result<Weights> {
        let Some(item) = item else { return Ok(Weights::Uniform(length)) };
        if grid.len().is_some() && !item.is_list() {
            return Ok(Weights::Formula(self.formula(item, &grid.names())?, grid.clone()));
        }
        sized(item, length, what)?;
        Ok(Weights::List(self.formulas(item)?, item.place()))
    }

    fn data(&self, side @ (_, outcomes): Side) -> Result<Data<Weights>> {
        let law = |item: Option<Item>| self.weights(item, side, "outcomes");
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
            let start = law(Some(data.require("start")?))?;
            Ok(Data::Markov(Chain { start, transition: laws(sized(rows, outcomes, "outcomes")?)? }))
        } else if let Some(rows) = uses("mixture", "weights") {
            let laws = laws(rows.list()?)?;
            let weights = self.weights(
                data.get("weights"),
                (&Arc::default(), laws.len()),
                "laws of the mixture",
            )?;
            Ok(Data::Mixture { weights, laws })
        } else {
            let keys = "`independent`, or `markov` with `start`, or `mixture` with `weights`";
            Err(data.place().error(format!("`[data]` takes {keys}")))
        }
    }
}

/// What is wrong with the shape of a loss or an energy, if anything.
fn misfit(
    key: &str,
    table: &Loss,
    shape: (Option<usize>, usize),
    has_values: bool,
) -> Option<String> {
    match table {
        Loss::Formula(_) => (!has_values)
            .then(|| format!("a formula for `{key}` needs `hypotheses` and `outcomes`")),
        Loss::Matrix(matrix) => {
            let (rows, columns) = (matrix.len(), matrix[0].len());
            let wanted = match shape {
                (Some(rows), columns) => format!("{rows} by {columns}"),
                (None, _) => "a formula, for an interval".into(),
            };
            ((Some(rows), columns) != shape)
                .then(|| format!("`{key}` is {rows} by {columns}, but must be {wanted}"))
        }
    }
}

fn cell_formula(cell: &Cell) -> Result<Expr> {
    let place = cell.place();
    match parse_decimal(cell.text()) {
        Ok(number) => Ok(Expr::number(number, place.clone())),
        Err(_) if cell.text() == place.text() => Expr::parse(place),
        Err(_) => Expr::parse(&Place::new(place.name(), cell.text())),
    }
}
