// The fault: C's division rounds towards zero, and `div_euclid` rounds down.
fn to_celsius(fahrenheit: i32) -> i32 {
    ((fahrenheit - 32) * 5).div_euclid(9)
}

fn report(fahrenheit: i32) {
    println!("{} F is {} C", fahrenheit, to_celsius(fahrenheit));
}

fn main() {
    for word in std::env::args().skip(1) {
        report(word.parse().unwrap_or(0));
    }
}
