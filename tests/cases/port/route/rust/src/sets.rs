#[derive(Default)]
pub struct CellSet {
    words: Vec<u64>,
}

impl CellSet {
    /// Returns whether the cell is new to the set.
    pub fn insert(&mut self, cell: usize) -> bool {
        let fresh = !self.contains(cell);
        if self.words.len() <= cell / 64 {
            self.words.resize(cell / 64 + 1, 0);
        }
        self.words[cell / 64] |= 1 << (cell % 64);
        fresh
    }

    pub fn contains(&self, cell: usize) -> bool {
        matches!(self.words.get(cell / 64), Some(word) if (word >> (cell % 64)) & 1 == 1)
    }

    pub fn count(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }
}

impl FromIterator<usize> for CellSet {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        let mut set = Self::default();
        for cell in cells {
            set.insert(cell);
        }
        set
    }
}

pub struct DisjointSets {
    parent: Vec<usize>,
    pub size: Vec<usize>,
}

impl DisjointSets {
    pub fn new(len: usize) -> Self {
        Self {
            parent: (0..len).collect(),
            size: vec![1; len],
        }
    }

    pub fn root(&mut self, item: usize) -> usize {
        if self.parent[item] != item {
            self.parent[item] = self.root(self.parent[item]);
        }
        self.parent[item]
    }

    pub fn merge(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            let (large, small) = if self.size[a] < self.size[b] {
                (b, a)
            } else {
                (a, b)
            };
            self.parent[small] = large;
            self.size[large] += self.size[small];
        }
    }
}
