//! Measurements: many games, their statistics, and tuning.

pub mod export;
pub mod games;
pub mod records;
pub mod report;
pub mod results;
pub mod settings;
pub mod statistics;
pub mod summary;
pub mod tune;
