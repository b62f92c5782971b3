//! One type for each kind of index, so that they cannot be mixed up.

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                debug_assert!(u32::try_from(index).is_ok());
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_type! {
    /// A place for a piece, numbered through all orbits in the order of the definition.
    Slot
}
index_type! {
    /// An orbit, in the order of the definition.
    OrbitId
}
index_type! {
    /// A move, in the order of the definition. The rotations follow, and then the compound turns.
    MoveId
}
index_type! {
    /// A set of identical pieces.
    Kind
}
