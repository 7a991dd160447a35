//! Measurements: many games, their statistics, tuning, and lint by measurement.

pub mod export;
pub mod games;
pub mod influence;
pub mod lint;
pub mod positions;
pub mod report;
pub mod results;
pub mod settings;
pub mod statistics;
pub mod summary;
pub mod tune;
