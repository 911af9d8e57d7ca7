/// Plain decimals only; anything else counts as a missing value.
pub fn parse_number(text: &str) -> Option<f64> {
    if !text
        .bytes()
        .all(|b| matches!(b, b'+' | b'-' | b'.' | b'0'..=b'9'))
    {
        return None;
    }
    text.parse().ok().filter(|x: &f64| x.abs() < 1e15)
}

/// One or more values, in ascending order.
pub struct Sample(Vec<f64>);

impl Sample {
    pub fn new(mut values: Vec<f64>) -> Option<Self> {
        values.sort_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self(values))
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, x| sum + x) / self.0.len() as f64
    }

    pub fn std_dev(&self) -> f64 {
        let centre = self.mean();
        let squares: f64 = self.0.iter().map(|x| (x - centre) * (x - centre)).sum();
        match self.0.len() {
            1 => 0.0,
            n => (squares / (n - 1) as f64).sqrt(),
        }
    }

    pub fn percentile(&self, percent: u8) -> f64 {
        let rank = (self.0.len() - 1) as f64 * f64::from(percent) / 100.0;
        let index = rank as usize;
        let low = self.0[index];
        let high = self.0.get(index + 1).copied().unwrap_or(low);
        low + (high - low) * rank.fract()
    }
}
