use crate::grid::Grid;
use crate::sets::CellSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter;

/// The cheapest way from one cell to every other.
pub struct Routes {
    cost: Vec<Option<u32>>,
    from: Vec<Option<usize>>,
}

impl Routes {
    pub fn explore(grid: &Grid, start: usize) -> Self {
        let mut cost = vec![None; grid.tiles.len()];
        let mut from = vec![None; grid.tiles.len()];
        let mut frontier = BinaryHeap::from([Reverse((0, start))]);
        cost[start] = Some(0);
        while let Some(Reverse((so_far, cell))) = frontier.pop() {
            for (next, step) in grid.exits(cell) {
                let total = so_far + step;
                if cost[next].map_or(true, |known| total < known) {
                    cost[next] = Some(total);
                    from[next] = Some(cell);
                    frontier.push(Reverse((total, next)));
                }
            }
        }
        Self { cost, from }
    }

    pub fn path_to(&self, goal: usize) -> Option<(u32, Vec<usize>)> {
        let cost = self.cost[goal]?;
        let mut path: Vec<_> = iter::successors(Some(goal), |&cell| self.from[cell]).collect();
        path.reverse();
        Some((cost, path))
    }

    pub fn within(&self, budget: u32) -> CellSet {
        (0..self.cost.len())
            .filter(|&cell| matches!(self.cost[cell], Some(cost) if cost <= budget))
            .collect()
    }
}
