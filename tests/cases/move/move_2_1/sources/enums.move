module 0x42::enums {
    enum Shape has copy, drop { Dot, Circle { size: u64 }, Box { depth: u64, size: u64 } }
    enum Maybe<T> has copy, drop { No, Yes(T) }
    struct Triple(u8, u64, bool) has drop;

    fun kind(shape: &Maybe<Shape>): u64 {
        match (shape) {
            Yes(Shape::Circle { size }) if *size > 9 => 1,
            Yes(Shape::Circle { .. }) => 2,
            Yes(_) => 3,
            No => 4,
        }
    }

    #[test]
    fun the_first_arm_that_fits_is_taken() {
        assert!(kind(&Maybe::Yes(Shape::Circle { size: 10 })) == 1);
        assert!(kind(&Maybe::Yes(Shape::Circle { size: 9 })) == 2);
        assert!(kind(&Maybe::Yes(Shape::Dot)) == 3);
        assert!(kind(&Maybe::No) == 4);
    }

    #[test]
    fun a_field_is_found_in_each_variant() {
        let (circle, box) = (Shape::Circle { size: 1 }, Shape::Box { depth: 2, size: 3 });
        box.size += circle.size;
        assert!(box == Shape::Box { depth: 2, size: 4 });
        assert!((box is Circle | Box) && !(box is Dot));
    }

    #[test]
    fun a_match_changes_what_it_borrows() {
        let maybe = Maybe::Yes(1u64);
        match (&mut maybe) { Yes(n) => *n = 7, No => {} };
        assert!(maybe == Maybe::Yes(7));
    }

    #[test]
    fun fields_go_by_position() {
        let triple = Triple(1, 2, true);
        triple.1 = 5;
        assert!(triple.1 == 5);
        let Triple(first, .., last) = triple;
        assert!(first == 1 && last);
    }

    #[test, expected_failure(major_status = 4038, location = Self)]
    fun a_field_of_another_variant_fails() {
        let shape = Shape::Dot;
        assert!(shape.size == 0);
    }
}
