//! Cheapest paths, reach and regions on a terrain map read from standard input.

mod grid;
mod search;
mod sets;

use grid::{Grid, Tile};
use search::Routes;
use sets::{CellSet, DisjointSets};
use std::process::ExitCode;
use std::{env, fmt, io};

#[derive(Debug)]
pub enum Error {
    Usage,
    EmptyMap,
    Misfit(usize),
    UnknownTile { x: usize, y: usize },
    BadCell(String),
    BadBudget(String),
    NoWay,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage => f.write_str("expected path X,Y X,Y or reach X,Y BUDGET or regions"),
            Self::EmptyMap => f.write_str("empty map"),
            Self::Misfit(row) => write!(f, "row {row} does not fit"),
            Self::UnknownTile { x, y } => write!(f, "unknown tile at {x},{y}"),
            Self::BadCell(text) => write!(f, "cannot stand at {text}"),
            Self::BadBudget(text) => write!(f, "bad budget {text}"),
            Self::NoWay => f.write_str("no way through"),
        }
    }
}

fn legs(grid: &Grid, path: &[usize]) -> Vec<(usize, char)> {
    let mut legs = Vec::new();
    for heading in path.windows(2).map(|step| grid.heading(step[0], step[1])) {
        match legs.last_mut() {
            Some((run, last)) if *last == heading => *run += 1,
            _ => legs.push((1, heading)),
        }
    }
    legs
}

fn show_path(grid: &Grid, from: &str, to: &str) -> Result<(), Error> {
    let (start, goal) = (grid.locate(from)?, grid.locate(to)?);
    let (cost, path) = Routes::explore(grid, start)
        .path_to(goal)
        .ok_or(Error::NoWay)?;
    println!("cost {cost} in {} steps", path.len() - 1);
    print!("moves");
    for (run, heading) in legs(grid, &path) {
        print!(" {run}{heading}");
    }
    print!("\n{}", grid.draw(&path.into_iter().collect()));
    Ok(())
}

fn show_reach(grid: &Grid, from: &str, limit: &str) -> Result<(), Error> {
    let start = grid.locate(from)?;
    let budget = grid::number(limit).ok_or_else(|| Error::BadBudget(limit.to_owned()))?;
    let cells = Routes::explore(grid, start).within(budget.into());
    println!("{} cells within {budget}", cells.count());
    print!("{}", grid.draw(&cells));
    Ok(())
}

fn show_regions(grid: &Grid) {
    let open = (0..grid.tiles.len()).filter(|&cell| !matches!(grid.tiles[cell], Tile::Wall));
    let mut regions = DisjointSets::new(grid.tiles.len());
    for cell in open.clone() {
        for (next, _) in grid.exits(cell) {
            regions.merge(cell, next);
        }
    }
    let mut seen = CellSet::default();
    for cell in open {
        let root = regions.root(cell);
        if seen.insert(root) {
            let (x, y) = (cell % grid.width, cell / grid.width);
            println!("{x},{y} size {}", regions.size[root]);
        }
    }
    println!("{} regions", seen.count());
}

fn run(args: &[&str]) -> Result<(), Error> {
    let load = || Grid::read(io::stdin().lock());
    match args {
        ["path", from, to] => show_path(&load()?, from, to),
        ["reach", from, limit] => show_reach(&load()?, from, limit),
        ["regions"] => load().map(|grid| show_regions(&grid)),
        _ => Err(Error::Usage),
    }
}

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    match run(&args.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("route: {error}");
            ExitCode::from(if matches!(error, Error::NoWay) { 1 } else { 2 })
        }
    }
}
