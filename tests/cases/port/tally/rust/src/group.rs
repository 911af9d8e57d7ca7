use std::cmp::Ordering;
use std::mem;

#[derive(Clone, Debug)]
pub struct Group<'a> {
    pub key: &'a str,
    pub count: usize,
    pub sum: f64,
}

impl Group<'_> {
    /// Largest sum first, then by key.
    fn rank(&self, other: &Self) -> Ordering {
        other
            .sum
            .total_cmp(&self.sum)
            .then_with(|| self.key.cmp(other.key))
    }
}

/// Running totals in an open-addressed hash table.
#[derive(Default)]
pub struct Groups<'a> {
    slots: Vec<Option<Group<'a>>>,
    used: usize,
}

fn fnv1a(key: &str) -> u32 {
    key.bytes().fold(0x811c_9dc5, |hash, b| {
        (hash ^ u32::from(b)).wrapping_mul(0x0100_0193)
    })
}

impl<'a> Groups<'a> {
    fn slot(&self, key: &str) -> usize {
        let mut index = fnv1a(key) as usize % self.slots.len();
        while matches!(&self.slots[index], Some(group) if group.key != key) {
            index = (index + 1) % self.slots.len();
        }
        index
    }

    fn grow(&mut self) {
        let larger = vec![None; (self.slots.len() * 2).max(4)];
        for group in mem::replace(&mut self.slots, larger).into_iter().flatten() {
            let index = self.slot(group.key);
            self.slots[index] = Some(group);
        }
    }

    pub fn add(&mut self, key: &'a str, value: f64) {
        if self.used * 4 >= self.slots.len() * 3 {
            self.grow();
        }
        let index = self.slot(key);
        let group = self.slots[index].get_or_insert_with(|| {
            self.used += 1;
            Group {
                key,
                count: 0,
                sum: 0.0,
            }
        });
        group.count += 1;
        group.sum += value;
    }

    pub fn into_ranked(self) -> Vec<Group<'a>> {
        let mut groups: Vec<_> = self.slots.into_iter().flatten().collect();
        groups.sort_by(Group::rank);
        groups
    }
}
