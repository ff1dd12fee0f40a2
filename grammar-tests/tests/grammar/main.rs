mod cases;
mod markdown;
mod queries;
mod reference;
mod trees;
