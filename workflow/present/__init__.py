"""The statistics, drawing, tables and templates that studies share. All read only summaries."""
