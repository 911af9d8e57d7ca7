use crate::sets::CellSet;
use crate::Error;
use std::io::BufRead;

const MAX_SIDE: usize = 64;

#[derive(Clone, Copy)]
pub enum Tile {
    Wall,
    Open { symbol: char, cost: u32 },
}

impl Tile {
    fn from_byte(byte: u8) -> Option<Self> {
        let cost = match byte {
            b'#' => return Some(Self::Wall),
            b'=' => 1,
            b'.' => 2,
            b'^' => 5,
            b'~' => 9,
            _ => return None,
        };
        Some(Self::Open {
            symbol: byte.into(),
            cost,
        })
    }
}

#[derive(Default)]
pub struct Grid {
    pub width: usize,
    height: usize,
    pub tiles: Vec<Tile>,
}

pub fn number(text: &str) -> Option<u16> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

impl Grid {
    pub fn read(input: impl BufRead) -> Result<Self, Error> {
        let mut grid = Self::default();
        for line in input.split(b'\n').map_while(Result::ok) {
            grid.push_row(&line)?;
        }
        (grid.height > 0).then_some(grid).ok_or(Error::EmptyMap)
    }

    fn push_row(&mut self, row: &[u8]) -> Result<(), Error> {
        let y = self.height;
        if !(1..=MAX_SIDE).contains(&row.len())
            || y == MAX_SIDE
            || (y > 0 && row.len() != self.width)
        {
            return Err(Error::Misfit(y));
        }
        for (x, &byte) in row.iter().enumerate() {
            self.tiles
                .push(Tile::from_byte(byte).ok_or(Error::UnknownTile { x, y })?);
        }
        self.width = row.len();
        self.height += 1;
        Ok(())
    }

    /// The cell at a position and the cost of entering it, if it can be entered.
    fn open_at(&self, x: usize, y: usize) -> Option<(usize, u32)> {
        let cell = (x < self.width && y < self.height).then(|| y * self.width + x)?;
        match self.tiles[cell] {
            Tile::Open { cost, .. } => Some((cell, cost)),
            Tile::Wall => None,
        }
    }

    pub fn locate(&self, text: &str) -> Result<usize, Error> {
        text.split_once(',')
            .and_then(|(x, y)| self.open_at(number(x)?.into(), number(y)?.into()))
            .map(|(cell, _)| cell)
            .ok_or_else(|| Error::BadCell(text.to_owned()))
    }

    pub fn exits(&self, cell: usize) -> impl Iterator<Item = (usize, u32)> + '_ {
        let (x, y) = (cell % self.width, cell / self.width);
        [
            (Some(x), y.checked_sub(1)),
            (Some(x + 1), Some(y)),
            (Some(x), Some(y + 1)),
            (x.checked_sub(1), Some(y)),
        ]
        .into_iter()
        .filter_map(|(x, y)| self.open_at(x?, y?))
    }

    pub fn heading(&self, from: usize, to: usize) -> char {
        match (from / self.width == to / self.width, to > from) {
            (true, true) => 'E',
            (true, false) => 'W',
            (false, true) => 'S',
            (false, false) => 'N',
        }
    }

    pub fn draw(&self, marks: &CellSet) -> String {
        let mut picture = String::new();
        for (cell, tile) in self.tiles.iter().enumerate() {
            picture.push(match tile {
                _ if marks.contains(cell) => '*',
                Tile::Wall => '#',
                Tile::Open { symbol, .. } => *symbol,
            });
            if (cell + 1) % self.width == 0 {
                picture.push('\n');
            }
        }
        picture
    }
}
