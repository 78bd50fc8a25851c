"""From summaries to files for readers: figures, tables, captions and the generated pages."""
