module 0x42::label;
//                ^ `module a::b;` without braces is Sui Move; assay reads Aptos Move
